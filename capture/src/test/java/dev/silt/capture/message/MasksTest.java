package dev.silt.capture.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.CaptureRig;
import dev.silt.core.change.TableName;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.Location;
import dev.silt.spec.model.Mask;
import dev.silt.spec.model.NamePattern;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
    private static Masks masks(Mask... masks) {
        return new Masks(
                CaptureRig.source(new Connector.ByClass("", List.of()), masks), new TableName("public", "users"));
    }

    private static Mask mask(String tables, String column, Mask.Action action) {
        return new Mask(new NamePattern(tables), column, action, new Location("pipeline.yaml", 1));
    }

    @ParameterizedTest
    @CsvSource({
        "id ssn x, id social x, social",
        "id ssn x, id x social, social",
        "id ssn x, id ssn_old x ssn, ssn_old",
        "id ssn, id old ssn, old",
        "id ssn x, id x ssn, x",
        "id a ssn, id b c, b",
        "id ssn, id ssn note,",
        "id ssn x, id x,",
        "id a ssn, id b ssn,",
        "id a ssn, id ssn,",
        "id x, id x ssn,",
        "id ssn, id kept note,",
    })
    void aColumnThatMayBeAMaskedOneRenamedIsRefused(String before, String after, String suspect) {
        Masks masks = masks(mask("*", "ssn", Mask.Action.HASH), mask("public.users", "kept", Mask.Action.KEEP));
        Throwable refusal = org.assertj.core.api.Assertions.catchThrowable(
                () -> masks.checkChange(List.of(before.split(" ")), List.of(after.split(" "))));
        if (suspect == null) {
            assertThat(refusal).isNull();
        } else {
            assertThat(refusal).hasMessageStartingWith("The column " + suspect + " of public.users has no mask");
        }
    }

    @Test
    void aNamedMaskWinsOverAPatternAndThenTheStricter() {
        Masks masks = masks(
                mask("*", "*_id", Mask.Action.HASH),
                mask("*", "tax*", Mask.Action.DROP),
                mask("*", "*", Mask.Action.KEEP),
                mask("public.users", "shop_id", Mask.Action.KEEP));
        assertThat(Stream.of("card_id", "tax_id", "shop_id", "name")
                        .map(column -> masks.of(column).orElse(null)))
                .containsExactly(Mask.Action.HASH, Mask.Action.DROP, null, null);
    }
}
