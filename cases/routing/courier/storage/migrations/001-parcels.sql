CREATE TABLE parcels (
  id TEXT PRIMARY KEY,
  kg REAL NOT NULL,
  status TEXT NOT NULL,
  registered_at INTEGER NOT NULL
);
