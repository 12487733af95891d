package veilfit;

import java.util.Arrays;
import java.util.List;

/** A recipient's model, in the clear. It applies to raw values, and predicts with nobody's help. */
public final class LogisticModel extends Resource {
    static {
        Native.bind(LogisticModel.class);
    }

    private LogisticModel(long id) {
        super(id);
    }

    /** Each row's likeliest label. */
    public List<String> predict(Rows rows) {
        return Arrays.stream(places(rows)).mapToObj(schema().labels()::get).toList();
    }

    /** For each row, the probability of each of {@link TableSchema#labels}. */
    public double[][] probabilities(Rows rows) {
        double[] all = probabilityArray(rows);
        int labels = schema().labels().size();
        double[][] each = new double[all.length / labels][];
        Arrays.setAll(each, row -> Arrays.copyOfRange(all, row * labels, (row + 1) * labels));
        return each;
    }

    /** The schema. */
    public native TableSchema schema();

    /** The number of rows that it was trained on. */
    public native int rows();

    /** The Euclidean norm of the objective's gradient at this model, over the standardised weights. */
    public native double gradientNorm();

    /** The JSON form. It is not encrypted. */
    public native String toJson();

    /** Reads the JSON form. */
    public static native LogisticModel fromJson(String json);

    private native int[] places(Rows rows);

    private native double[] probabilityArray(Rows rows);
}
