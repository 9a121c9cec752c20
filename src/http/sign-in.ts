import { randomBytes } from "node:crypto";
import { bearerToken, unauthorized } from "./access.js";
import type { Route } from "./routes.js";

export const SIGN_IN_PATH = "/sign-in";
const LIFETIME_MS = 2 * 60 * 1000;

/**
 * A browser is opened through a command line, which other users of the machine can read. So its link has a code,
 * which the page trades for the token, once and soon.
 */
export class SignIn {
  #pending: { isShown(request: Request): boolean; until: number } | undefined;

  constructor(private readonly token: string) {}

  /** A new code replaces any earlier code. */
  newCode(): string {
    const code = randomBytes(24).toString("base64url");
    this.#pending = { isShown: bearerToken(code), until: performance.now() + LIFETIME_MS };
    return code;
  }

  readonly route: Route = {
    methods: ["POST"],
    isOpen: true,
    answer: (request) => {
      if (!this.#pending?.isShown(request) || performance.now() > this.#pending.until) throw unauthorized();
      this.#pending = undefined;
      return Response.json({ token: this.token });
    },
  };
}
