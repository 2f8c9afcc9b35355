// Files that the bundler turns into strings.

declare module "*.pl" {
  const text: string;
  export default text;
}

declare module "engine.wasm" {
  const address: string;
  export default address;
}
