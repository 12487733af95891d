/**
 * Train and use models on encrypted data, between parties that do not trust each other.
 *
 * <p>A <em>dealer</em> makes a {@link veilfit.SecretKey}, splits it into {@link veilfit.KeyShare}s and forgets it.
 * {@link veilfit.Owner}s encrypt their data and go offline. The {@link veilfit.Store} keeps the ciphertexts and
 * computes on them with the {@link veilfit.Node}s. Each such computation is a {@link veilfit.Task}, whose messages
 * a {@link veilfit.Transport} carries; {@link veilfit.LocalNetwork} does that inside one process. A lead holds
 * every job against the rules of its {@link veilfit.Roster}, and counts it in its {@link veilfit.Journal}.
 *
 * <p>These hold everywhere:
 *
 * <ul>
 *   <li>A failure is a {@link veilfit.VeilfitException}, and a null argument a {@link NullPointerException}.
 *   <li>Each {@link veilfit.Resource} that a method returns is the caller's to close. Closing one never affects
 *       another, even one made from it.
 *   <li>Objects may be shared between threads. A task or a local network takes one call at a time.
 *   <li>The library wipes its own secrets, but not those that are passed to or from it as Java arrays or strings.
 * </ul>
 */
package veilfit;
