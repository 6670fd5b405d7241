BEGIN TRANSACTION;
CREATE TABLE files (text TEXT NOT NULL REFERENCES texts ON DELETE CASCADE, position INTEGER NOT NULL,
                    name TEXT NOT NULL, digest TEXT NOT NULL, size INTEGER NOT NULL, pasted INTEGER NOT NULL,
                    options TEXT NOT NULL, data BLOB NOT NULL, PRIMARY KEY (text, position));
CREATE TABLE notes (visitor TEXT NOT NULL, topic TEXT NOT NULL, value TEXT NOT NULL, opened REAL NOT NULL,
                    PRIMARY KEY (visitor, topic));
CREATE TABLE texts (id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, weight INTEGER NOT NULL,
                    opened REAL NOT NULL);
CREATE INDEX texts_by_owner ON texts (owner);
INSERT INTO "files" VALUES('cOcokdsljtmlrzihomghuA',0,'a.csv','ce2e77ff7e4099e67283315cd60c75df1452f84cef98c63a816eff771cf74897',44,0,'{"by": null, "encoding": null, "column": "a", "separator": null, "sheet": null, "header_row": 1, "join_lines": true, "keep_gutenberg": false}',X'613B620A6F6E652074776F3B780A746872656520666F75723B61206D756368206C6F6E67657220746578740A');
INSERT INTO "notes" VALUES('owner','text upload:cOcokdsljtmlrzihomghuA','{"alphabet": "simple"}',1000000000.0);
INSERT INTO "texts" VALUES('cOcokdsljtmlrzihomghuA','owner','a.csv',16384,1000000000.0);
COMMIT;
PRAGMA user_version = 1;
