// What the packager and wasm-bindgen put beside the scripts of this folder.

/** A file of the site. */
type Link = { url: string; integrity: string };
/** An element of the single file, which holds gzip as base64. */
type Embedded = { element: string };
type Asset = Link | Embedded;

type Index = {
  page: Asset;
  worker: Asset;
  /** A seed that is too large for the single file has no asset there. */
  seeds: { name: string; size: number; asset: Asset | null; inSingleFile: boolean }[];
  /** Absent from the single file. */
  site?: { build: string; singleFile: Link };
};

declare const DEPLOYMENT: {
  build: string;
  /** The text of index.html, which therefore always matches the cached files. */
  page: string;
  /** What is cached in the background. */
  eager: Link[];
  /** Every file, large seeds included. */
  urls: string[];
};

declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
};
