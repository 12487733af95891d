package veilfit;

import java.io.Serializable;

/**
 * What names an upload.
 *
 * @param owner the owner's name on the roster
 * @param id the id that the owner chose
 */
public record UploadId(String owner, String id) implements Serializable {}
