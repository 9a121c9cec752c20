import { RemoteError } from "../../remote/remote-error.js";
import { ModelError } from "../model.js";

/** Turns a failed request into a `ModelError`. Aborts and the caller's own errors pass as they are. */
export async function withModelErrors<T>(action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof RemoteError ? new ModelError(error.message, error.hint, { cause: error }) : error;
  }
}
