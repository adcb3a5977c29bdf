// The part of the port for a platform that keeps the company's documents too.

/** Someone who asks for a document. */
export interface Reader {
  /** Every id that platforms have for them. */
  keys: string[];
  isOutsider: boolean;
}

export interface DocumentEntry {
  /** The same wherever it is moved. */
  key: string;
  title: string;
  url: string;
  /** Changes with its content. */
  version: string;
  /** An uploaded `file` keeps its bytes, and its title is its name. */
  form: 'text' | 'file' | 'unsupported';
  /** Whatever the adapter needs to read it. */
  source: string;
}

export interface ShelvedDocument extends DocumentEntry {
  /** The titles of the folders or pages above it. */
  above: string[];
}

/**
 * Each method throws a PlatformError, or a Refusal that says what to do. Its code is `document_closed` only where the
 * app has been told that the thing is gone or not its to read.
 */
export interface Documents {
  /** `isRestricted` if not the whole company may read it. */
  find(link: string, reader: Reader, signal: AbortSignal): Promise<DocumentEntry & { isRestricted: boolean }>;
  /** Of a folder, a wiki, or a page with those below it. */
  titleOfShelf(link: string, signal: AbortSignal): Promise<string>;
  /** All that is on it, or an error. */
  list(link: string, most: number, signal: AbortSignal): Promise<ShelvedDocument[]>;
  /** Markdown, or a file's bytes. */
  read(entry: DocumentEntry, signal: AbortSignal): Promise<Buffer>;
}
