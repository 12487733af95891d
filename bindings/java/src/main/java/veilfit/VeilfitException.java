package veilfit;

import java.util.Optional;
import java.util.OptionalInt;

/** A failure in the library. Its class says what went wrong. Its message names causes and parties, never secrets. */
public abstract sealed class VeilfitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The party at fault, or null. */
    private final String party;
    /** The refused element, or -1. */
    private final int index;

    private VeilfitException(String message, String party, int index) {
        super(message);
        this.party = party;
        this.index = index;
    }

    /** The roster name of the party at fault, if there is one. */
    public Optional<String> party() {
        return Optional.ofNullable(party);
    }

    /** The position, from 0, of the refused element in its batch, if there is one. */
    public OptionalInt index() {
        return index < 0 ? OptionalInt.empty() : OptionalInt.of(index);
    }

    /** An argument is malformed, past a limit, or at odds with another. */
    public static final class InvalidArgument extends VeilfitException {
        private static final long serialVersionUID = 1;

        InvalidArgument(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** A value is outside its declared range, or a result's range would not fit. */
    public static final class OutOfRange extends VeilfitException {
        private static final long serialVersionUID = 1;

        OutOfRange(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** Two objects belong to different keys. */
    public static final class KeyMismatch extends VeilfitException {
        private static final long serialVersionUID = 1;

        KeyMismatch(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** Bytes are truncated, damaged, of another kind or from a newer release. */
    public static final class Format extends VeilfitException {
        private static final long serialVersionUID = 1;

        Format(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** Partial decryptions are too few, repeated, foreign or wrong. */
    public static final class Quorum extends VeilfitException {
        private static final long serialVersionUID = 1;

        Quorum(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** A message was forged, altered, repeated, reordered or meant for another link. */
    public static final class Link extends VeilfitException {
        private static final long serialVersionUID = 1;

        Link(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** A party that the job cannot do without is gone. */
    public static final class PeerGone extends VeilfitException {
        private static final long serialVersionUID = 1;

        PeerGone(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** The roster, a rule, a signature or another party's host does not allow this. */
    public static final class Refused extends VeilfitException {
        private static final long serialVersionUID = 1;

        Refused(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** The object is in use by a running task or another thread. */
    public static final class Busy extends VeilfitException {
        private static final long serialVersionUID = 1;

        Busy(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** The system's random generator failed. */
    public static final class Random extends VeilfitException {
        private static final long serialVersionUID = 1;

        Random(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** Training stopped short of the optimum, so there is no model. */
    public static final class NotConverged extends VeilfitException {
        private static final long serialVersionUID = 1;

        NotConverged(String message, String party, int index) {
            super(message, party, index);
        }
    }

    /** A fault in this library. */
    public static final class Internal extends VeilfitException {
        private static final long serialVersionUID = 1;

        Internal(String message, String party, int index) {
            super(message, party, index);
        }
    }
}
