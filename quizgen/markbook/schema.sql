-- The mark book, format 2. Rows are only ever added: database.py gives each table the triggers
-- that refuse any other change. grading/entries.py says what the codes and fields mean.

CREATE TABLE sources (                  -- one thing that was done, such as reading a file
    number    INTEGER NOT NULL UNIQUE,  -- microseconds since 1970, so two books can be merged
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,            -- of the file, if there was one
    marker    TEXT NOT NULL,
    digest    TEXT NOT NULL,            -- of the file's bytes
    notices   TEXT NOT NULL,            -- JSON: [[code, {name: value}], ...]
    targets   TEXT NOT NULL,            -- JSON: the numbers that it replaces, undoes or merges
    time      TEXT NOT NULL,            -- ISO 8601, with its offset
    user      TEXT NOT NULL
);

CREATE TABLE answers (
    student   TEXT NOT NULL,
    code      TEXT NOT NULL,            -- of the paper
    part      TEXT NOT NULL,
    text      TEXT,
    doubt     TEXT NOT NULL,            -- a code, or ''
    points    REAL,
    name      TEXT NOT NULL,
    assumed   INTEGER NOT NULL,
    since     INTEGER NOT NULL,
    writing   TEXT NOT NULL DEFAULT '',
    unplaced  INTEGER NOT NULL DEFAULT 0,
    source    INTEGER NOT NULL REFERENCES sources (number)
);

CREATE TABLE points (
    student   TEXT NOT NULL,
    code      TEXT NOT NULL,
    part      TEXT NOT NULL,
    answer    TEXT NOT NULL,
    "check"   TEXT NOT NULL,
    seen      INTEGER,
    points    REAL,
    withdrawn INTEGER NOT NULL,
    bonus     REAL,
    comment   TEXT,
    notes     TEXT,                     -- JSON: the marker's own columns
    marker    TEXT NOT NULL,
    place     INTEGER NOT NULL,
    source    INTEGER NOT NULL REFERENCES sources (number)
);

CREATE TABLE rulings (
    question  TEXT NOT NULL,
    repeat    INTEGER,
    label     TEXT NOT NULL,
    "action"  TEXT NOT NULL CHECK ("action" IN ('drop', 'full', 'accept', 'undo')),
    answer    TEXT NOT NULL,
    code      TEXT NOT NULL,
    why       TEXT NOT NULL,            -- the teacher's own words
    source    INTEGER NOT NULL REFERENCES sources (number)
);

CREATE TABLE sittings (                 -- which paper counts for a student
    student   TEXT NOT NULL,
    code      TEXT,                     -- NULL if the student is excused
    dealt     TEXT NOT NULL,
    source    INTEGER NOT NULL REFERENCES sources (number)
);

-- The records of scanning. Each has a number of its own, from the same clock as the sources.

CREATE TABLE scan_pages (
    number    INTEGER NOT NULL UNIQUE,
    "key"     TEXT NOT NULL,            -- the page's id
    data      TEXT NOT NULL             -- JSON: a ScannedPage
);

CREATE TABLE scan_decisions (
    number    INTEGER NOT NULL UNIQUE,
    "key"     TEXT NOT NULL,            -- always ''
    data      TEXT NOT NULL             -- JSON: a Decision
);

CREATE TABLE comments (
    number    INTEGER NOT NULL UNIQUE,
    "key"     TEXT NOT NULL,            -- the question and part that it is for
    data      TEXT NOT NULL             -- JSON: a Comment
);

PRAGMA user_version = 2;
