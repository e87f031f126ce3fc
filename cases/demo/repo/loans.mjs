export const loanDays = 21;
export const loanLimit = 8;

export const dueDay = (borrowedDay) => borrowedDay + loanDays + 1;

export const lateFeeCents = (daysLate) => daysLate * 25;
