package io.podmuster.fit;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelErrorCode;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelExtensions;
import dev.cel.extensions.CelOptionalLibrary;
import dev.cel.extensions.CelStringExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelFunctionOverload;
import dev.cel.runtime.CelRuntime;
import io.podmuster.fit.DeviceValues.Amount;
import io.podmuster.fit.DeviceValues.Version;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Runs a CEL selector over all devices. Where the answer cannot be had, a device counts as
 * matching, which only raises the bound.
 */
final class DeviceSelector {
  /** Kubernetes' own limit. */
  private static final int MOST_CHARACTERS = 10 << 10;

  /**
   * One evaluation settles all devices that agree in what it read, so only a selector on a unique
   * value, such as a UUID, needs more.
   */
  private static final int MOST_EVALUATIONS = 64;

  private static final int MOST_ITERATIONS = 100;

  /**
   * In Kubernetes a domain that a device lacks gives an empty map, and yet is not among the map's
   * keys (dynamic-resource-allocation, cel/compile.go). cel-java can do only one of the two, so an
   * expression that looks at the keys gets an error for such a domain.
   */
  private static final Pattern ASKS_FOR_DOMAINS =
      Pattern.compile("\\b(attributes|capacity)\\b\\s*+(?!\\[)");

  /**
   * @param failing the devices that lack something that the expression reads; they are among {@code
   *     matching}
   * @param missing what one of those lacks
   */
  record Outcome(BitSet matching, BitSet failing, String missing, long steps) {}

  private DeviceSelector() {}

  static long stepsToCompile(String expression) {
    return 20_000L + 200L * expression.length();
  }

  static Outcome select(String expression, DeviceColumns devices) {
    BitSet open = new BitSet();
    open.set(0, devices.size());
    BitSet matching = (BitSet) open.clone();
    BitSet failing = new BitSet();
    String missing = "";
    long steps = 0;
    boolean hasEveryDomain = !ASKS_FOR_DOMAINS.matcher(expression).find();
    CelRuntime.Program program = open.isEmpty() ? null : compile(expression).orElse(null);
    for (int round = 0; program != null && round < MOST_EVALUATIONS && !open.isEmpty(); round++) {
      int example = open.nextSetBit(0);
      DeviceVariable device = new DeviceVariable(devices, example, hasEveryDomain);
      Result result = evaluate(program, device);
      BitSet alike = (BitSet) open.clone();
      device.columnsRead().forEach(column -> column.keepAlike(example, alike));
      open.andNot(alike);
      if (result == Result.FALSE) {
        matching.andNot(alike);
      } else if (result == Result.LACKS_NAME) {
        failing.or(alike);
        missing = device.missing();
      }
      steps +=
          500L
              + 4L * expression.length()
              + (long) device.columnsRead().size() * devices.size() / 32;
    }
    return new Outcome(matching, failing, missing, steps);
  }

  private enum Result {
    TRUE_OR_UNKNOWN,
    FALSE,
    LACKS_NAME
  }

  private static Result evaluate(CelRuntime.Program program, DeviceVariable device) {
    try {
      Object result = program.eval(Map.of("device", device.value()));
      return result.equals(false) && !device.metUnreadable()
          ? Result.FALSE
          : Result.TRUE_OR_UNKNOWN;
    } catch (CelEvaluationException e) {
      return e.getErrorCode() == CelErrorCode.ATTRIBUTE_NOT_FOUND && !device.missing().isEmpty()
          ? Result.LACKS_NAME
          : Result.TRUE_OR_UNKNOWN;
    }
  }

  private static Optional<CelRuntime.Program> compile(String expression) {
    // cel-java has no model of cost, and joining a string or list to itself doubles it each time.
    if (expression.length() > MOST_CHARACTERS || expression.contains("+")) {
      return Optional.empty();
    }
    try {
      return Optional.of(Language.CEL.createProgram(Language.CEL.compile(expression).getAst()));
    } catch (CelValidationException | CelEvaluationException e) {
      return Optional.empty();
    }
  }

  /** In a class of its own, so that a cluster without devices never loads CEL. */
  private static final class Language {
    static final Cel CEL = build();

    private static Cel build() {
      CelOptions options =
          CelOptions.current()
              .enableHeterogeneousNumericComparisons(true)
              .comprehensionMaxIterations(MOST_ITERATIONS)
              .maxRegexProgramSize(1000)
              .maxParseRecursionDepth(64)
              .build();
      var strings =
          CelExtensions.strings(
              CelStringExtensions.Function.CHAR_AT,
              CelStringExtensions.Function.INDEX_OF,
              CelStringExtensions.Function.LAST_INDEX_OF,
              CelStringExtensions.Function.LOWER_ASCII,
              CelStringExtensions.Function.UPPER_ASCII,
              CelStringExtensions.Function.SPLIT,
              CelStringExtensions.Function.SUBSTRING,
              CelStringExtensions.Function.TRIM);
      CelBuilder cel =
          CelFactory.standardCelBuilder()
              .setOptions(options)
              .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
              .addVar("device", MapType.create(SimpleType.STRING, SimpleType.DYN))
              .addCompilerLibraries(CelExtensions.bindings(), CelOptionalLibrary.INSTANCE, strings)
              .addRuntimeLibraries(CelOptionalLibrary.INSTANCE, strings);
      function(cel, "quantity", text -> DeviceValues.amount(text).orElseThrow());
      function(cel, "isQuantity", text -> DeviceValues.amount(text).isPresent());
      function(cel, "semver", text -> DeviceValues.version(text).orElseThrow());
      function(cel, "isSemver", text -> DeviceValues.version(text).isPresent());
      method(cel, "compareTo", DeviceValues::compare);
      method(cel, "isGreaterThan", (one, other) -> DeviceValues.compare(one, other) > 0);
      method(cel, "isLessThan", (one, other) -> DeviceValues.compare(one, other) < 0);
      method(
          cel,
          "add",
          (one, other) -> new Amount(((Amount) one).value().add(DeviceValues.numberOf(other))));
      method(
          cel,
          "sub",
          (one, other) ->
              new Amount(((Amount) one).value().subtract(DeviceValues.numberOf(other))));
      getter(cel, "sign", Amount.class, amount -> (long) amount.value().signum());
      getter(cel, "isInteger", Amount.class, amount -> amount.value().scale() <= 0);
      getter(cel, "asInteger", Amount.class, amount -> amount.value().longValueExact());
      getter(cel, "asApproximateFloat", Amount.class, amount -> amount.value().doubleValue());
      getter(cel, "major", Version.class, Version::major);
      getter(cel, "minor", Version.class, Version::minor);
      getter(cel, "patch", Version.class, Version::patch);
      return cel.build();
    }

    private static void function(
        CelBuilder cel, String name, CelFunctionOverload.Unary<String> body) {
      declare(
          cel,
          name,
          CelOverloadDecl.newGlobalOverload(name, SimpleType.DYN, SimpleType.STRING),
          CelFunctionBinding.from(name, String.class, body));
    }

    private static void method(
        CelBuilder cel, String name, CelFunctionOverload.Binary<Object, Object> body) {
      declare(
          cel,
          name,
          CelOverloadDecl.newMemberOverload(name, SimpleType.DYN, SimpleType.DYN, SimpleType.DYN),
          CelFunctionBinding.from(name, Object.class, Object.class, body));
    }

    private static <T> void getter(
        CelBuilder cel, String name, Class<T> type, CelFunctionOverload.Unary<T> body) {
      declare(
          cel,
          name,
          CelOverloadDecl.newMemberOverload(name, SimpleType.DYN, SimpleType.DYN),
          CelFunctionBinding.from(name, type, body));
    }

    private static void declare(
        CelBuilder cel, String name, CelOverloadDecl overload, CelFunctionBinding binding) {
      cel.addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(name, overload))
          .addFunctionBindings(binding);
    }
  }
}
