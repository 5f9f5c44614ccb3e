package dev.silt.capture.binlog.value;

import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decodes the server's character sets. The log holds stored bytes, and snapshots ask for those too. */
final class Charsets {
    private static final Map<String, String> JAVA_NAMES = Stream.of("""
                    utf8mb4=UTF-8 utf8mb3=UTF-8 ascii=US-ASCII ucs2=UTF-16BE utf16=UTF-16BE utf16le=UTF-16LE \
                    utf32=UTF-32BE latin1=windows-1252 latin2=ISO-8859-2 latin5=ISO-8859-9 latin7=ISO-8859-13 \
                    cp1250=windows-1250 cp1251=windows-1251 cp1256=windows-1256 cp1257=windows-1257 cp850=IBM850 \
                    cp852=IBM852 koi8r=KOI8-R tis620=x-iso-8859-11 macroman=x-MacRoman macce=x-MacCentralEurope \
                    greek=ISO-8859-7 hebrew=ISO-8859-8 cp866=IBM866 koi8u=KOI8-U gbk=GBK gb2312=GB2312 \
                    big5=x-Big5-Solaris euckr=x-windows-949 sjis=Shift_JIS cp932=windows-31j""".split(" "))
            .map(pair -> pair.split("=", -1))
            .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));

    /** Pairs of a character that Java decodes and the one that the server means. */
    private static final Map<String, String> CORRECTIONS =
            Map.of("cp866", "¤²№ⁿ", "gbk", "♁⊕", "greek", "’ʼ‘ʽ", "hebrew", "¯‾", "koi8u", "∙•", "sjis", "＼\\—―");

    private Charsets() {}

    static boolean isKnown(String charset) {
        return JAVA_NAMES.containsKey(charset);
    }

    static Function<byte[], String> decoder(String name) {
        Charset charset = Charset.forName(JAVA_NAMES.get(name));
        return switch (name) {
            case "latin1" -> bytes -> withControls(new String(bytes, charset), bytes);
            // Java's decoder takes a leading U+FEFF for a byte order mark, so it is given one to drop.
            case "utf32" ->
                bytes -> new String(
                        ByteBuffer.allocate(bytes.length + 4)
                                .putInt(0xfeff)
                                .put(bytes)
                                .array(),
                        charset);
            default -> {
                String corrections = CORRECTIONS.getOrDefault(name, "");
                yield bytes -> corrected(new String(bytes, charset), corrections);
            }
        };
    }

    private static String corrected(String text, String pairs) {
        String corrected = text;
        for (int index = 0; index < pairs.length(); index += 2) {
            corrected = corrected.replace(pairs.charAt(index), pairs.charAt(index + 1));
        }
        return corrected;
    }

    /** The five bytes that Windows leaves undefined are control characters in the server's latin1. */
    private static String withControls(String text, byte[] bytes) {
        if (text.indexOf('\ufffd') < 0) {
            return text;
        }
        char[] characters = text.toCharArray();
        for (int index = 0; index < bytes.length; index++) {
            if (characters[index] == '\ufffd') {
                characters[index] = (char) (bytes[index] & 0xff);
            }
        }
        return new String(characters);
    }
}
