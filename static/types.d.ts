// What the packager and wasm-bindgen put beside the scripts of this folder.

/** A file of the site. */
type Link = { url: string; integrity: string };
/** An element of the single file, in base64. A seed is gzipped first. */
type Embedded = { element: string };
type Asset = Link | Embedded;
/** Packed WebAssembly. On the site, `unpacked` is where the cache holds it once it has been unpacked. */
type Code = Asset & { unpacked?: Link };

type Index = {
  unpacker: Asset;
  page: Code;
  worker: Code;
  /** A seed that is too large for the single file has no asset there. */
  seeds: { name: string; size: number; asset: Asset | null; inSingleFile: boolean }[];
  /** Absent from the single file. */
  site?: { build: string; singleFile: Link; starters: { listing?: Link; review?: Link } };
};

declare const DEPLOYMENT: {
  build: string;
  /** The text of index.html, which therefore always matches the cached files. */
  page: string;
  /** What is cached in the background. */
  eager: Link[];
  singleFile: Link;
  /** The single file as a JSON list: its text, and links in place of its WebAssembly. */
  recipe: Link;
  /** Every file that is worth keeping, large seeds included. */
  urls: string[];
};

/** The sizes of what a starter and the whole engine share. */
type Layout = { pages: number; references: number; functions: number };
/** What a starter needs to fetch the whole by itself. */
type Rest = { url: string; unpacker: WebAssembly.Module };
/** What its worker then tells the page. */
type FetchNews = { fetching: "begun" | "failed" | { packed: ArrayBuffer; unpacked: ArrayBuffer } };

declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  /** The packager adds these two for the worker. */
  imports(): WebAssembly.Imports;
  use(exports: WebAssembly.Exports): void;
};

declare const unpacker_bindgen: {
  initSync(options: { module: WebAssembly.Module }): unknown;
  unpack(packed: Uint8Array): Uint8Array<ArrayBuffer> | undefined;
};
