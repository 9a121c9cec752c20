import { randomBytes } from "node:crypto";
import { bearerToken, unauthorized } from "./access.js";
import type { Route } from "./routes.js";

export const SIGN_IN_PATH = "/sign-in";
const LIFETIME_MS = 2 * 60 * 1000;

/**
 * Signs a browser in with a one-time code. A browser is opened through a command line, which other users of the machine
 * can read, so the link holds a short-lived code that the page exchanges for the token.
 */
export class SignIn {
  #pending: { isPresentedBy(request: Request): boolean; expiresAt: number } | undefined;

  constructor(private readonly token: string) {}

  /** Returns a new code, which replaces any earlier code. */
  newCode(): string {
    const code = randomBytes(24).toString("base64url");
    this.#pending = { isPresentedBy: bearerToken(code), expiresAt: performance.now() + LIFETIME_MS };
    return code;
  }

  readonly route: Route = {
    methods: ["POST"],
    isPublic: true,
    handle: (request) => {
      if (!this.#pending?.isPresentedBy(request) || performance.now() > this.#pending.expiresAt)
        throw unauthorized();
      this.#pending = undefined;
      return Response.json({ token: this.token });
    },
  };
}
