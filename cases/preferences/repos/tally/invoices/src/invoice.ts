export interface Line {
  description: string;
  quantity: number;
  unitCents: number;
}

export interface Invoice {
  number: string;
  issuedOn: string;
  taxPercent: number;
  lines: Line[];
}

export function subtotal(invoice: Invoice): number {
  return invoice.lines.reduce((sum, line) => sum + line.quantity * line.unitCents, 0);
}

export function tax(invoice: Invoice): number {
  return Math.floor((subtotal(invoice) * invoice.taxPercent) / 100);
}

export function total(invoice: Invoice): number {
  return subtotal(invoice) + tax(invoice);
}
