export { InputError, ServiceError, SweepyardError } from "./errors.ts";
