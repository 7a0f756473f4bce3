"""The tables. Each script takes a database to the version of its key. Released ones never change.

records     what was sent, in order of arrival
tallies     how many records a player has of one model and kind. An `id` is never used again,
            so a server can tell a profile that was erased and begun anew from the one that it has
snapshots   a part of a profile, as one `fit` of the model had it after `upto` records
games       the games that the server played, by their `turn`, with what one fit made of them
faults      records that one fit has `lost`, or has learned without some value
models      how each model read its tables, and the unit of time of records that name none
erased      digests of erased players whom a model file knows
erasures    digests of the latest erased players, until all other servers have heard of them
counters    the latest `turn` of each model's games, and of the erasures
"""

_SINCE_2 = """
    CREATE INDEX records_in_order ON records (player, model, kind, number);
    CREATE TABLE tallies (
        id {serial},
        player {text},
        model {text},
        kind {text},
        records BIGINT NOT NULL,
        UNIQUE (player, model, kind)
    );
    CREATE TABLE snapshots (
        tally BIGINT NOT NULL REFERENCES tallies ON DELETE CASCADE,
        part {text},
        fit {text},
        upto BIGINT NOT NULL,
        body {bytes} NOT NULL,
        PRIMARY KEY (tally, part)
    );
    CREATE TABLE games (
        number BIGINT PRIMARY KEY REFERENCES records ON DELETE CASCADE,
        model {text},
        turn BIGINT NOT NULL,
        fit TEXT,
        body {bytes},
        UNIQUE (model, turn)
    );
    CREATE TABLE faults (
        number BIGINT NOT NULL REFERENCES records ON DELETE CASCADE,
        model {text},
        fit {text},
        lost INTEGER NOT NULL,
        records INTEGER NOT NULL,
        reason {text},
        PRIMARY KEY (number, fit, lost)
    );
    CREATE INDEX faults_by_fit ON faults (model, fit);
    CREATE TABLE models (name {text} PRIMARY KEY, first_unit {text}, unit {text}, roles {text});
    CREATE TABLE erasures (
        turn BIGINT PRIMARY KEY, digest {bytes} NOT NULL, time DOUBLE PRECISION NOT NULL
    );
    CREATE TABLE counters (name {text} PRIMARY KEY, turn BIGINT NOT NULL);
"""

SQLITE = {
    1: """
    CREATE TABLE records (
        number INTEGER PRIMARY KEY,
        player TEXT NOT NULL,
        model TEXT NOT NULL,
        kind TEXT NOT NULL,
        id TEXT NOT NULL,
        body TEXT NOT NULL,
        UNIQUE (player, model, kind, id)
    );
    CREATE INDEX records_by_model ON records (model, kind);
    CREATE TABLE erased (digest BLOB PRIMARY KEY) WITHOUT ROWID;
    """,
    2: _SINCE_2.format(
        serial="INTEGER PRIMARY KEY AUTOINCREMENT", text="TEXT NOT NULL", bytes="BLOB"
    )
    + """
    INSERT INTO tallies (player, model, kind, records)
        SELECT player, model, kind, count(*) FROM records GROUP BY player, model, kind;
    INSERT INTO games (number, model, turn)
        SELECT number, model, row_number() OVER (PARTITION BY model ORDER BY number)
        FROM records WHERE kind = 'game';
    INSERT INTO counters SELECT model, max(turn) FROM games GROUP BY model;
    DROP INDEX records_by_model;
    """,
}

POSTGRES = {
    2: (
        """
    CREATE TABLE records (
        number {serial},
        player {text},
        model {text},
        kind {text},
        id {text},
        body {text},
        UNIQUE (player, model, kind, id)
    );
    CREATE TABLE erased (digest {bytes} PRIMARY KEY);
    """
        + _SINCE_2
    ).format(
        serial="BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
        text='TEXT COLLATE "C" NOT NULL',
        bytes="BYTEA",
    )
}
