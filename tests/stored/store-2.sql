BEGIN TRANSACTION;
CREATE TABLE files (text TEXT NOT NULL REFERENCES texts ON DELETE CASCADE, position INTEGER NOT NULL,
                    name TEXT NOT NULL, digest TEXT NOT NULL, size INTEGER NOT NULL, pasted INTEGER NOT NULL,
                    options TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (text, position));
CREATE TABLE notes (visitor TEXT NOT NULL, topic TEXT NOT NULL, value TEXT NOT NULL, opened REAL NOT NULL,
                    PRIMARY KEY (visitor, topic));
INSERT INTO "notes" VALUES('teacher','text stories','{}',1000000000.0);
INSERT INTO "notes" VALUES('teacher','text lesson','{}',1000000000.0);
INSERT INTO "notes" VALUES('first','homework homework','{"attempt": "", "name": "Zo\u00eb", "text": {}, "replies": {"Choose a text 1": {"answer": "My own words.", "explanation": "", "text": {"corpus": "lesson"}}}}',1000000000.0);
CREATE TABLE phones (room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, visitor TEXT NOT NULL,
                     is_teachers INTEGER NOT NULL, PRIMARY KEY (room, visitor));
INSERT INTO "phones" VALUES('JPD1H2aE8x4ZVlX4xf0GHA','first',0);
INSERT INTO "phones" VALUES('JPD1H2aE8x4ZVlX4xf0GHA','second',0);
CREATE TABLE polls (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
                    activity TEXT NOT NULL, name TEXT NOT NULL, question TEXT NOT NULL, turn INTEGER NOT NULL,
                    is_revealed INTEGER NOT NULL, is_shown INTEGER NOT NULL, UNIQUE (room, activity, name));
INSERT INTO "polls" VALUES(1,'JPD1H2aE8x4ZVlX4xf0GHA','guess','0','{"pin": "v=2&corpus=lesson", "seed": 334318734, "number": 0, "positions": [7, 8, 9, 12, 2, 13, 14, 3, 4], "passage": "data", "hint": "", "keys": ["data", "explain", "generate", "guide", "learning", "models", "support", "</s>"], "truth": "explain"}',1,1,0);
INSERT INTO "polls" VALUES(2,'JPD1H2aE8x4ZVlX4xf0GHA','predict','lesson/1848af1f9b63261d','{"title": "A step", "text": "", "ask": "How many?", "choices": [], "explain": "", "answer": 0.625, "correct": null, "solution": "It is 0.625."}',1,0,0);
CREATE TABLE rooms (id TEXT PRIMARY KEY, owner TEXT NOT NULL UNIQUE, code TEXT NOT NULL UNIQUE,
                    invitation TEXT NOT NULL UNIQUE, is_locked INTEGER NOT NULL, activity TEXT NOT NULL,
                    explored TEXT NOT NULL, opened REAL NOT NULL);
INSERT INTO "rooms" VALUES('JPD1H2aE8x4ZVlX4xf0GHA','teacher','LZNZBS','ada7965ce587',1,'predict','{"title": "Counts", "address": "counts?v=2&order=3", "shared": []}',1000000000.0);
CREATE TABLE sentences (id INTEGER PRIMARY KEY AUTOINCREMENT, room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
                        phone TEXT NOT NULL, receipt TEXT NOT NULL, text TEXT NOT NULL, state TEXT NOT NULL,
                        UNIQUE (room, phone, receipt));
INSERT INTO "sentences" VALUES(1,'JPD1H2aE8x4ZVlX4xf0GHA','first','the cat sat','the cat sat','approved');
INSERT INTO "sentences" VALUES(2,'JPD1H2aE8x4ZVlX4xf0GHA','second','still waiting','still waiting','waiting');
CREATE TABLE texts (id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, weight INTEGER NOT NULL,
                    opened REAL NOT NULL);
CREATE TABLE votes (id INTEGER PRIMARY KEY AUTOINCREMENT, poll INTEGER NOT NULL REFERENCES polls ON DELETE CASCADE,
                    phone TEXT NOT NULL, answer TEXT NOT NULL, state TEXT NOT NULL, UNIQUE (poll, phone));
INSERT INTO "votes" VALUES(1,1,'first','explain','approved');
INSERT INTO "votes" VALUES(2,1,'second','explain','approved');
INSERT INTO "votes" VALUES(3,2,'first','5/8','approved');
INSERT INTO "votes" VALUES(4,2,'second','0.5','approved');
CREATE INDEX texts_by_owner ON texts (owner);
CREATE INDEX phones_by_visitor ON phones (visitor);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('sentences',2);
INSERT INTO "sqlite_sequence" VALUES('polls',2);
INSERT INTO "sqlite_sequence" VALUES('votes',4);
COMMIT;
PRAGMA user_version = 2;
