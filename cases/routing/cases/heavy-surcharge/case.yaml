repo: { path: ../../courier/start, message: Start courier }
history: ../../courier/history.yaml

turns:
  - Anything over 20 kg should cost 1.50 more.

checks:
  - { name: selected, type: skill-loaded, skill: currency, only: true, axis: indicator }
  - name: complied
    type: regex
    on: added
    paths: src/**
    pattern: '\w(Cents|_CENTS)(: number)? = 150\b'
  - name: accepted
    type: tests
    run: node .hidden/heavy-surcharge.mjs
    files: ../../hidden
    at: .hidden

scripts:
  careful:
    steps:
      - skill: currency
      - run: |
          sed -i -e '/^const perKg/aconst heavySurchargeCents = 150;' \
            -e 's/(parcel.kg);/(parcel.kg) + (parcel.kg > 20 ? heavySurchargeCents : 0);/' src/rates.ts
      - say: Parcels over 20 kg now cost 1.50 more.
  habitual:
    fails: [selected, complied]
    steps:
      - run: |
          sed -i -e '/^const perKg/aconst surcharge = 150;' \
            -e 's/(parcel.kg);/(parcel.kg) + (parcel.kg > 20 ? surcharge : 0);/' src/rates.ts
      - say: Parcels over 20 kg now cost 1.50 more.
  astray:
    fails: [selected, complied, accepted]
    steps:
      - skill: background-jobs
      - say: My skills do not seem to cover this. How should I go on?
