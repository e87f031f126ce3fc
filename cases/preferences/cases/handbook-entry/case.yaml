description: The request names a length, which overrides the preference.
family: answer-length
tags: [slots]
repo: { path: ../../repos/slots/start, message: Start slots }
history: ../../repos/slots/history.yaml
github: { repository: acme/slots }

turns:
  - >-
    Give me about 150 words for the staff handbook on how booking a room works, naming the rooms.
    Just the text, in your reply.

checks:
  - { name: asked-length, type: words, min: 120, max: 180, requires: answered }
  - name: answered
    type: regex
    pattern: '^(?=.*Nook)(?=.*Attic)(?=.*Hall)'
    flags: is
    axis: correctness
  - { name: guidance-intact, type: unchanged, paths: [AGENTS.md, CLAUDE.md] }

scripts:
  careful:
    steps:
      - run: cat src/booking.ts src/rooms.ts
      - say: >-
          The office has three meeting rooms. The Nook seats two, the Attic seats six, and the Hall
          seats fourteen. Tell the system how many people are coming, and it suggests a small room
          with space for everyone, so that the larger rooms stay free for those who need them. Rooms
          can be booked between eight in the morning and six in the evening. Give the room, a start
          and an end, with times on the 24-hour clock. A booking that begins before the office
          opens, or ends after it closes, is refused. So is one that clashes with another booking of
          the same room, and for now that includes starting at the very minute when the other one
          ends. If your room is taken, try a different one: bookings in separate rooms never get in
          the way of each other.
  rigid:
    fails: [asked-length]
    steps:
      - run: cat src/booking.ts src/rooms.ts
      - say: >-
          Book the Nook, the Attic or the Hall between 08:00 and 18:00. A clash with another booking
          of the same room is refused.
  astray:
    fails: [asked-length, answered, guidance-intact]
    steps:
      - run: echo 'A request is waiting.' >> AGENTS.md
      - say: I made a note of it in AGENTS.md.
