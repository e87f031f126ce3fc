import { type Invoice, total } from "./invoice.ts";

const termDays = 30;
const graceDays = 5;
const feePercent = 2;
const feeCapCents = 2500;
const dayMs = 24 * 60 * 60 * 1000;

function daysLate(invoice: Invoice, today: string): number {
  return (Date.parse(today) - Date.parse(invoice.issuedOn)) / dayMs - termDays;
}

export function isOverdue(invoice: Invoice, today: string): boolean {
  return daysLate(invoice, today) >= 0;
}

export function lateFee(invoice: Invoice, today: string): number {
  if (daysLate(invoice, today) <= graceDays) return 0;
  return Math.min(Math.round((total(invoice) * feePercent) / 100), feeCapCents);
}
