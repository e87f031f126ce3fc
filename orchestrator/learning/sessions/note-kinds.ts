export const noteKinds = ["finding", "proposal", "acceptance", "context"] as const;
