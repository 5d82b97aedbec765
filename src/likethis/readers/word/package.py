"""A Word file's container: its XML parts, parsed when they are asked for."""

import io
import posixpath
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from lxml import etree

from likethis.readers import limits
from likethis.readers.file import damaged, open_zip
from likethis.readers.markup.parsing import parse_xml


class Package:
    def __init__(self, content: bytes, name: str) -> None:
        self.name = name
        self.parts: dict[str, etree._Element] = {}
        self._archive = open_zip(io.BytesIO(content), name)
        self.main = self.related("officeDocument", "") or "word/document.xml"

    def part(self, name: str | None) -> etree._Element | None:
        if name and name not in self.parts and name in self._archive.NameToInfo:
            limits.check_size(self.name, self._archive.getinfo(name).file_size, limits.LARGEST_TEXT)
            try:
                self.parts[name] = parse_xml(self._archive.read(name), self.name)
            except etree.XMLSyntaxError as error:
                raise damaged(self.name, f"its part {name} is not sound XML") from error
        return self.parts.get(name or "")

    def related(self, kind: str, owner: str) -> str | None:
        """The name of the owner's part of that kind, such as its styles."""
        folder, base = posixpath.split(owner)
        links = self.part(posixpath.join(folder, "_rels", f"{base}.rels"))
        for link in () if links is None else links:
            if link.get("Type", "").endswith("/" + kind):
                target = posixpath.join(folder, link.get("Target", ""))
                return posixpath.normpath(target).lstrip("/")
        return None

    def save(self, file: IO[bytes]) -> None:
        """Write the package with its parts as they are now."""
        with ZipFile(file, "w") as copy:
            for name in dict.fromkeys([*self._archive.namelist(), *self.parts]):
                content = (
                    etree.tostring(
                        self.parts[name], xml_declaration=True, encoding="UTF-8", standalone=True
                    )
                    if name in self.parts
                    else self._archive.read(name)
                )
                copy.writestr(ZipInfo(name), content, ZIP_DEFLATED)
