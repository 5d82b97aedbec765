"""The workspace's tables, as ordered migrations.

A file's format version is the number of migrations that it has had. Never edit one that was
released: add another.
"""

APPLICATION_ID = 0x4C4B5453  # "LKTS", in the header of every workspace.

_FIRST = """
CREATE TABLE revisions (everything INTEGER NOT NULL, documents INTEGER NOT NULL);
INSERT INTO revisions VALUES (0, 0);

CREATE TABLE files (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,      -- As the user gave it; empty for documents that came from no file.
    place TEXT,              -- Its path from the workspace's folder, if it is on disk.
    digest TEXT NOT NULL,
    content BLOB             -- Only of a file that was added from the page.
);
CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    file INTEGER NOT NULL REFERENCES files,
    position INTEGER,        -- In its file. NULL once the file no longer has it.
    id TEXT NOT NULL,
    digest TEXT NOT NULL,
    details TEXT NOT NULL,   -- JSON: title, lost, blocks, spans, complete, metadata.
    text TEXT NOT NULL
);
CREATE INDEX documents_by_file ON documents (file, position);
CREATE INDEX documents_by_id ON documents (id);
CREATE TABLE former_texts (digest TEXT PRIMARY KEY, text TEXT NOT NULL);

CREATE TABLE actions (
    number INTEGER PRIMARY KEY,
    summary TEXT NOT NULL,
    time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')),
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE aspects (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    removed_by INTEGER REFERENCES actions
);
CREATE TABLE decisions (
    number INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    aspect INTEGER NOT NULL REFERENCES aspects,
    document INTEGER REFERENCES documents,  -- NULL for pasted text that is in no document.
    kind TEXT NOT NULL CHECK (kind IN ('like', 'unlike', 'none', 'complete')),
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    text TEXT NOT NULL,
    orphan_of TEXT REFERENCES former_texts  -- If set, the offsets are in that text.
);
CREATE INDEX decisions_by_document ON decisions (document, aspect);
CREATE TABLE retractions (
    decision INTEGER NOT NULL REFERENCES decisions,
    action INTEGER NOT NULL REFERENCES actions,
    PRIMARY KEY (decision, action)
);

CREATE TABLE audits (
    aspect INTEGER PRIMARY KEY REFERENCES aspects,
    with_suggestions INTEGER NOT NULL,      -- The sizes of the two groups that were sampled.
    without INTEGER NOT NULL
);
CREATE TABLE audit_documents (
    aspect INTEGER NOT NULL REFERENCES audits ON DELETE CASCADE,
    position INTEGER NOT NULL,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    suggestions TEXT NOT NULL,              -- JSON: [start, end, score], as the audit began.
    PRIMARY KEY (aspect, position)
);
"""

_ANSWERS = "ALTER TABLE decisions ADD COLUMN is_answer INTEGER NOT NULL DEFAULT 0;"

MIGRATIONS = [_FIRST, _ANSWERS]
