/** A failure with its next step. `code` is for programs. Nothing in it holds a document's text. */
export class DocmoatError extends Error {
  override readonly name = "DocmoatError";

  constructor(
    readonly code: string,
    message: string,
    readonly hint: string,
  ) {
    super(`${message} ${hint}`);
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes(reason(error));
}

/** A system error's code, which unlike its message quotes nothing. */
export function reason(error: unknown): string {
  return (error as { code?: string } | null)?.code ?? "an unknown fault";
}
