export const invoice = (unitCents, taxPercent = 0) => ({
  number: "INV-7",
  issuedOn: "2026-03-01",
  taxPercent,
  lines: [{ description: "Support", quantity: 1, unitCents }],
});

export const booking = (start, end, room = "Attic") => ({ room, start, end });
