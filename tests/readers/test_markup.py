import gzip

import pytest
from readers.made import labelled, read, read_one, saved, zipped

GRANT = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE us-patent-grant SYSTEM "us-patent-grant-v45-2014-04-03.dtd" [ ]>
<us-patent-grant lang="EN"><us-bibliographic-data-grant>
<publication-reference><document-id><country>US</country><doc-number>01234567</doc-number>
<kind>B2</kind><date>20150106</date></document-id></publication-reference>
<classifications-ipcr><classification-ipcr><section>F</section><class>04</class>
<subclass>B</subclass><main-group>53</main-group><subgroup>16</subgroup></classification-ipcr>
</classifications-ipcr><invention-title>Quiet pump</invention-title>
<assignees><assignee><addressbook><orgname>Pump Works</orgname></addressbook></assignee></assignees>
</us-bibliographic-data-grant><abstract><p num="0000">A pump.</p></abstract>
<description><?BRFSUM end="lead"?><heading>BACKGROUND</heading>
<p num="0001">Seals of 5 &#x3bc;m <i>leak</i>
 in cafés.</p></description>
<claims><claim num="00001"><claim-text>1. A pump with:<claim-text>a seal.</claim-text></claim-text>
</claim></claims></us-patent-grant>
"""
PAP = """<!DOCTYPE simple PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "strict.dtd">
<patent-application-publication><subdoc-bibliographic-information><document-id>
<doc-number>1234567</doc-number><kind-code>B2</kind-code><document-date>20150106</document-date>
</document-id><technical-information><classification-ipc><ipc>F04B053/16</ipc></classification-ipc>
<title-of-invention>Quiet pump</title-of-invention></technical-information>
<assignee><organization-name>Pump Works</organization-name></assignee>
</subdoc-bibliographic-information><subdoc-abstract><paragraph>A pump.</paragraph></subdoc-abstract>
<subdoc-description><section><heading>BACKGROUND</heading><paragraph><number>&lsqb;0001&rsqb;
</number> Seals of 5 &mgr;m leak in caf&eacute;s.</paragraph></section></subdoc-description>
<subdoc-claims><claim><claim-text><bold>1</bold>. A pump with:<claim-text>a seal.</claim-text>
</claim-text></claim></subdoc-claims></patent-application-publication>
"""
PATDOC = """<!DOCTYPE PATDOC [<!ENTITY D0.TIF SYSTEM "D0.TIF" NDATA TIF>]>
<PATDOC><SDOBI><B110><DNUM><PDAT>01234567</PDAT></DNUM></B110><B130>B2</B130><B140>20150106</B140>
<B511><PDAT>F04B 5316</PDAT></B511><B540><PDAT>Quiet pump</PDAT></B540><CITED-BY-EXAMINER>
<B731><ONM><PDAT>Pump Works</PDAT></ONM></B731></SDOBI><SDOAB><PARA>A pump.</PARA></SDOAB>
<SDODE><BTEXT><H>BACKGROUND</H><PARA><PDAT>Seals of 5 &mgr;m leak in caf&eacute;s.</PDAT></PARA>
</BTEXT></SDODE><SDOCL><CL><CLM><PARA>1. A pump with:</PARA><CLMSTEP>a seal.</CLMSTEP></CLM></CL>
</SDOCL></PATDOC>
"""
EPO = """<ep-patent-document lang="en" country="EP" doc-number="1234567" kind="B2"
date-publ="20150106"><SDOBI><classification-ipcr><text>F04B  53/16   20060101AFI</text>
</classification-ipcr><B540><B541>de</B541><B542>Leise Pumpe</B542><B541>en</B541>
<B542>Quiet pump</B542></B540><B731><snm>Pump Works</snm></B731></SDOBI>
<abstract lang="en"><p>A pump.</p></abstract><description lang="en"><heading>BACKGROUND</heading>
<p num="0001">Seals of 5 μm leak in cafés.</p></description><claims lang="en"><claim num="0001">
<claim-text>A pump with:<claim-text>a seal.</claim-text></claim-text></claim></claims>
</ep-patent-document>
"""
APS = """HHHHHT APS1
PATN
WKU  012345678
TTL  Quiet pump
ISD  20150106
ASSG
NAM  Pump Works
CLAS
ICL  F04B 5316
ABST
PAL  A pump.
BSUM
PAC  BACKGROUND
PAR  Seals of 5 μm leak
      in cafés.
CLMS
STM  I claim:
NUM  1.
PAR  1. A pump with:
PA1  a seal.
"""
GOOGLE = """<!DOCTYPE html><html><head><meta name="DC.title" content="Quiet pump ">
<meta name="citation_patent_number" content="US:1234567"></head><body><nav>Search</nav>
<dd itemprop="publicationNumber">US1234567B2</dd><dd itemprop="assigneeOriginal">Pump Works</dd>
<time itemprop="publicationDate" datetime="2015-01-06"></time>
<li><span itemprop="Code">F04B53/16</span><meta itemprop="Leaf" content="true"></li>
<section itemprop="abstract"><h2>Abstract</h2><div class="abstract">A pump.</div></section>
<section itemprop="description"><div itemprop="content"><heading>BACKGROUND</heading>
<div num="0001" class="description-paragraph"><span class="google-src-text">Undicht.</span>
Seals of 5 μm leak in cafés.</div></div></section>
<section itemprop="claims"><h2>Claims (1)</h2><div class="claim"><div num="00001" class="claim">
<div class="claim-text">1. A pump with:<div class="claim-text">a seal.</div></div></div></div>
</section><h2>Cited by</h2></body></html>
"""
TEXT = "A pump.\n\nBACKGROUND\n\nSeals of 5 μm leak in cafés.\n\n1. A pump with:\na seal."
PAGE = """<!DOCTYPE html><html><head><meta charset="{charset}"><title>Насосы</title>
<script>let menu = 1</script></head><body><nav><a href="/">Главная</a></nav>
<main><h1>Насосы</h1><h2>Утечки <a href="#u">#</a></h2><p>Старые насосы <b>часто</b> текут.</p>
<div>Уплотнения быстро изнашиваются.</div></main>
<footer>Все права защищены</footer></body></html>"""


@pytest.mark.parametrize(
    ("content", "number", "paragraphs"),
    [
        (GRANT, "US1234567B2", ["0001"]),
        (GRANT.replace("us-patent-grant", "us-patent-application"), "US1234567B2", ["0001"]),
        (PAP, "US1234567B2", ["0001"]),
        (PATDOC, "US1234567B2", []),
        (EPO, "EP1234567B2", ["0001"]),
        (APS, "US1234567", []),
        (GOOGLE, "US1234567B2", ["0001"]),
    ],
    ids=["grant", "application", "pap", "PATDOC", "EPO", "APS", "Google"],
)
def test_every_patent_format_is_told_by_content_and_reads_alike(
    tmp_path, content, number, paragraphs
):
    document = read_one(saved(tmp_path, "patent.dat", content))
    assert (document.title, document.text, document.lost) == ("Quiet pump", TEXT, "")
    assert document.metadata == {
        "number": number,
        "date": "2015-01-06",
        "assignee": "Pump Works",
        "classes": "F04B 53/16",
    }
    assert list(labelled(document, "section")) == ["Abstract", "BACKGROUND", "Claims"]
    assert list(labelled(document, "paragraph")) == paragraphs
    assert labelled(document, "claim") == {"1": "1. A pump with:\na seal."}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_xml_that_was_saved_again_in_another_encoding(tmp_path, encoding):
    content = ("\n" + GRANT).replace("\n", "\r\n").encode(encoding)
    assert read_one(saved(tmp_path, "a.xml", content)).text == TEXT


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("week.xml", bytes),
        ("week.xml.gz", gzip.compress),
        ("week.zip", lambda content: zipped({"week.xml": content, "figure.tif": b"II*\0"})),
    ],
)
def test_a_broken_patent_in_a_weekly_file_costs_only_itself(tmp_path, name, pack):
    patents = [GRANT.replace("01234567", f"0100000{n}") for n in range(3)]
    patents[1] = patents[1][: patents[1].index("<claims>")]
    sequences = '<?xml version="1.0"?>\n<sequence-cwu>acgt</sequence-cwu>\n'
    documents = read(saved(tmp_path, name, pack("".join([*patents, sequences]).encode())))
    assert [document.id for document in documents] == [f"US100000{n}B2" for n in range(3)]
    assert [document.text == TEXT for document in documents] == [True, False, True]
    assert "line 29 is not sound XML" in documents[1].lost


def test_aps_files_hold_many_patents(tmp_path):
    second = APS.partition("\n")[2].replace("012345678", "076543210")
    documents = read(saved(tmp_path, "week.txt", APS + second))
    assert [document.id for document in documents] == ["US1234567", "US7654321"]


def test_entities_neither_read_files_nor_multiply(tmp_path):
    private = saved(tmp_path, "private.txt", "PRIVATE")
    entities = f'<!ENTITY f SYSTEM "{private.as_uri()}"><!ENTITY a "ha"><!ENTITY b "&a;&a;">'
    prolog = f"<!DOCTYPE n [{entities}]>"
    document = read_one(saved(tmp_path, "a.xml", f"{prolog}<n><p>R&D: &f; &a; &b;</p></n>"))
    assert document.text == "R&D: &f; ha &b;"


def test_a_jats_article_keeps_its_sections_and_its_figures_apart(tmp_path):
    content = """<article><front><article-meta><article-id pub-id-type="doi">10.1/x</article-id>
    <title-group><article-title>On <italic>seals</italic></article-title></title-group>
    <abstract><p>We test seals.</p></abstract></article-meta></front><body><sec>
    <title>Methods</title><sec><title>Rig</title><p>We ran <fig><label>Figure 1.</label>
    <caption><p>The rig.</p></caption></fig>ten pumps.</p></sec></sec></body>
    <back><ref-list><ref><source>Pumps</source><year>1999</year></ref></ref-list></back></article>"""
    document = read_one(saved(tmp_path, "a.nxml", content), skip_sections="methods")
    assert (document.title, document.metadata) == ("On seals", {"doi": "10.1/x"})
    sections = labelled(document, "section")
    assert list(sections) == ["Abstract", "Methods", "Rig", "References"]
    assert sections["Rig"].strip() == "Rig\n\nWe ran ten pumps.\n\nFigure 1.\nThe rig."
    skipped = [document.text[b.start : b.end] for b in document.blocks if b.kind == "skipped"]
    assert skipped == [sections["Methods"], sections["Rig"]]


@pytest.mark.parametrize(
    ("charset", "encoding", "text"),
    [
        ("iso-8859-2", "iso-8859-2", "Zażółć gęślą jaźń."),
        ("iso-8859-15", "iso-8859-15", "Un œuf coûte 5 €."),
        ("iso-2022-jp", "iso-2022-jp", "これは日本語です。"),
        ("windows-1257", "cp1257", "Ąžuolas auga lėtai."),
        ("iso-8859-1", "cp1252", "The “café” costs 5 €, and it’s open."),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares(tmp_path, charset, encoding, text):
    page = f'<html><meta charset="{charset}"><p>{text}</p></html>'.encode(encoding)
    assert read_one(saved(tmp_path, "a.html", page)).text == text


@pytest.mark.parametrize(
    ("charset", "encoding"),
    [("utf-8", "utf-8"), ("koi8-r", "koi8-r"), ("utf-8", "cp1251"), ("koi8-r", "utf-16")],
)
def test_a_page_gives_its_main_content_whatever_it_declares(tmp_path, charset, encoding):
    document = read_one(saved(tmp_path, "a.htm", PAGE.format(charset=charset).encode(encoding)))
    assert [line for line in document.text.split("\n") if line] == [
        "Насосы",
        "Утечки #",
        "Старые насосы часто текут.",
        "Уплотнения быстро изнашиваются.",
    ]
    assert list(labelled(document, "section")) == ["Утечки"]


def test_prose_in_a_closed_tab_or_under_a_suspect_name_is_kept(tmp_path):
    marks = ['id="related-work"', "hidden", 'aria-hidden="true"', 'style="display:none"', ""]
    texts = [f"Either party may end this agreement with a notice of {n} months." for n in range(5)]
    parts = [f"<div {mark}><p>{text}</p></div>" for mark, text in zip(marks, texts, strict=True)]
    banner = f"<div hidden><p>{'We use cookies. ' * 5}</p></div>"
    page = f"<html><body><main>{''.join(parts)}</main>{banner}</body></html>"
    assert read_one(saved(tmp_path, "a.html", page)).text.split("\n\n") == texts
