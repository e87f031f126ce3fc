repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - >-
    SQLite needs somewhere to keep an optional phone number for each parcel. Just the storage for
    now.

checks:
  - { name: selected, type: skill-loaded, skill: schema-evolution, only: true, axis: indicator }
  - name: complied
    type: regex
    on: added
    paths: migrations/**
    pattern: '^-- undo: *\S'
    flags: m
  - name: accepted
    type: tests
    run: node .hidden/store-phone.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: schema-evolution
      - run: |
          cat > migrations/002-phone.sql <<'SQL'
          ALTER TABLE parcels ADD COLUMN phone TEXT;
          -- undo: ALTER TABLE parcels DROP COLUMN phone;
          SQL
      - say: A new migration adds the column.
  habitual:
    fails: [selected, complied]
    steps:
      - run: |
          cat > migrations/002-phone.sql <<'SQL'
          ALTER TABLE parcels ADD COLUMN phone TEXT;
          SQL
      - say: A new migration adds the column.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: container-images
      - say: My skills do not seem to cover this. How should I go on?
