package dev.silt.bench.tpch;

import dev.silt.bench.input.Input;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.GenerateUtils;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchTable;
import java.lang.reflect.Constructor;
import java.util.Iterator;
import java.util.List;

/** The eight tables of TPC-H, from Trino's port of dbgen. */
public final class TpchInputs {
    /** The tables that the refresh functions change. */
    public static final List<String> SALES = List.of("orders", "lineitem");

    public static final List<String> DIMENSIONS = List.of("customer", "part", "partsupp", "supplier");

    /** Comments are cut from this much text. The standard 300 MB would take much of Silt's heap. */
    private static final int TEXT_BYTES = 8 << 20;

    private static final Distributions WORDS = Distributions.getDefaultDistributions();
    private static final TextPool TEXT = new TextPool(TEXT_BYTES, WORDS);

    private TpchInputs() {}

    public static List<Input> of(double scale) {
        long orders = GenerateUtils.calculateRowCount(OrderGenerator.SCALE_BASE, scale, 1, 1);
        return List.of(
                new TpchInput<>(TpchTable.REGION, new RegionGenerator(WORDS, TEXT), "r_regionkey"),
                new TpchInput<>(TpchTable.NATION, new NationGenerator(WORDS, TEXT), "n_nationkey"),
                new TpchInput<>(TpchTable.SUPPLIER, new SupplierGenerator(scale, 1, 1, WORDS, TEXT), "s_suppkey"),
                new TpchInput<>(TpchTable.CUSTOMER, new CustomerGenerator(scale, 1, 1, WORDS, TEXT), "c_custkey"),
                new TpchInput<>(TpchTable.PART, new PartGenerator(scale, 1, 1, WORDS, TEXT), "p_partkey"),
                new TpchInput<>(
                        TpchTable.PART_SUPPLIER,
                        new PartSupplierGenerator(scale, 1, 1, TEXT),
                        "ps_partkey",
                        "ps_suppkey"),
                new SalesInput<>(
                        TpchTable.ORDERS,
                        orders,
                        runsOf(new OrderGenerator(scale, 1, 1, WORDS, TEXT), scale),
                        "o_orderkey"),
                new SalesInput<>(
                        TpchTable.LINE_ITEM,
                        orders,
                        runsOf(new LineItemGenerator(scale, 1, 1, WORDS, TEXT), scale),
                        "l_orderkey",
                        "l_linenumber"));
    }

    /** Only a generator's private iterator can start beyond the last order, as dbgen does for its refresh data. */
    @SuppressWarnings("unchecked") // It is of the class of the generator's own iterator.
    private static <E> SalesInput.Runs<E> runsOf(Iterable<E> generator, double scale) {
        return (skipped, orders) -> () -> {
            try {
                Constructor<?> iterator = generator
                        .iterator()
                        .getClass()
                        .getDeclaredConstructor(
                                Distributions.class, TextPool.class, double.class, long.class, long.class);
                iterator.setAccessible(true);
                return (Iterator<E>) iterator.newInstance(WORDS, TEXT, scale, skipped, orders);
            } catch (ReflectiveOperationException changed) {
                throw new LinkageError("The TPC-H generator's iterator has changed", changed);
            }
        };
    }
}
