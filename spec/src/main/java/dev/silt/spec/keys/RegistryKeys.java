package dev.silt.spec.keys;

import dev.silt.spec.model.SchemaStore;
import dev.silt.spec.option.Block;
import dev.silt.spec.option.ListType;
import dev.silt.spec.option.Option;
import dev.silt.spec.option.Scalars;
import dev.silt.spec.option.Section;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The keys of {@code schema_registry}. */
final class RegistryKeys {
    private static final Option<List<ServerUrl>> URL = Option.required(
            "url",
            ListType.oneOrMore(Scalars.secret(
                    "URL",
                    "a URL such as https://registry:8081",
                    text -> ServerUrl.parse(text)
                            .filter(url -> url.scheme().matches("https?")
                                    && url.parameters().isEmpty()))),
            "It is the address of a Confluent-compatible registry, or of each of its servers.");
    private static final Option<String> USER =
            Option.optional("user", Scalars.ANY_TEXT, "For basic authentication. By default the one in the URL.");
    private static final Option<String> PASSWORD =
            Option.optional("password", Scalars.ANY_TEXT, "The user's password. By default the one in the URL.");

    static final Section SECTION = Section.of("schema_registry", URL, USER, PASSWORD);

    private RegistryKeys() {}

    static Optional<SchemaStore.Registry> lower(Block block) {
        return block.find(URL).map(urls -> {
            ServerUrl url = urls.get(0);
            String user = block.find(USER).orElse(url.user());
            if (user == null && block.has(PASSWORD)) {
                block.refuse(PASSWORD, "needs 'user' beside it.");
            }
            return new SchemaStore.Registry(
                    urls.stream()
                            .map(each -> each.toString().replaceFirst("/$", ""))
                            .collect(Collectors.joining(",")),
                    user,
                    block.find(PASSWORD).orElse(url.password()));
        });
    }
}
