package veilfit;

/** A lead or a plain node. It keeps one key share, and serves the store and the leads on its roster. */
public final class Node extends Resource {
    static {
        Native.bind(Node.class);
    }

    private Node(long id) {
        super(id);
    }

    /** The server that {@code roster} lists as a lead or a node under {@code identity}. Its journal is empty. */
    public static native Node create(Identity identity, KeyShare share, Roster roster);

    /** Adopts a roster with other owners or rules, even while serving. Links stay up. */
    public native void setRoster(Roster roster);

    /** The journal that this node's jobs are checked against and counted in. It is no copy, and changes with them. */
    public native Journal journal();

    /**
     * Uses this journal from the next job on: a new one, a saved one after a restart, or one that all of a lead's nodes
     * share. With this the host takes on saving it. Until then a lead refuses any job that has a budget, since a
     * restart would renew that.
     */
    public native void setJournal(Journal journal);

    /** The task that serves every job. It never ends: a job that fails is a fault, and the node goes on to the next. */
    public native Task<Void> serve();
}
