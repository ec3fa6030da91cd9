/** Why a join failed. Its message can be shown to a player. */
export class TactusError extends Error {
  override readonly name = "TactusError";

  /** @param reason As in an Ending; or `unsupported`, `needs_token` or `wrong_origin`. */
  constructor(
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}
