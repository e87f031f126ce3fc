// A bundle's `import()` of a CommonJS package has no named exports, but one of this file has.
export { parse } from "@babel/parser";
