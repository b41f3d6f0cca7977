"""Machine code for `instructions.py`, and the means by which the other files define theirs."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, overload, type_callable

from csp_vs.runtime import instructions

WORD = ir.IntType(64)
#: Only kernels call helpers, and leaving out the wrappers for Python saves compile time.
INLINED = {"forceinline": True, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}

Emitter = Callable[..., Any]


class Code:
    """The place where an instruction is being emitted, and the types of its arguments."""

    def __init__(self, context: Any, builder: Any, signature: Any) -> None:
        self.context, self.builder = context, builder
        self.types, self.result = signature.args, signature.return_type

    def call(self, name: str, result: Any, *values: Any) -> Any:
        """Call one of LLVM's intrinsics."""
        shape = ir.FunctionType(result, [value.type for value in values])
        declared = cgutils.get_or_insert_function(self.builder.module, shape, name)
        return self.builder.call(declared, values)

    def splat(self, value: Any, lanes: int) -> Any:
        vector = ir.VectorType(value.type, lanes)
        first = self.builder.insert_element(vector(ir.Undefined), value, WORD(0))
        return self.shuffle(first, [0] * lanes)

    def shuffle(self, vector: Any, lanes: list[int]) -> Any:
        """The chosen lanes of a vector. Those past its end are zero."""
        chosen = ir.VectorType(ir.IntType(32), len(lanes))(lanes)
        return self.builder.shuffle_vector(vector, vector.type(None), chosen)

    def bits_of(self, flags: Any) -> Any:
        """A vector of truth values as the low bits of a word."""
        packed = self.builder.bitcast(flags, ir.IntType(flags.type.count))
        return self.builder.zext(packed, WORD)

    def popcounts(self, vector: Any) -> Any:
        return self.call(f"llvm.ctpop.v{vector.type.count}i64", vector.type, vector)

    def load(self, address: Any, lanes: int) -> Any:
        vector = ir.VectorType(WORD, lanes)
        return self.builder.load(self.builder.bitcast(address, vector.as_pointer()), align=8)

    def store(self, vector: Any, address: Any) -> None:
        self.builder.store(vector, self.builder.bitcast(address, vector.type.as_pointer()), align=8)


def instruction(function: Any, result: Any, *argument_types: Any) -> Callable[[Emitter], Emitter]:
    """Compile calls on these types to `emit(code, *values)`. Integers arrive as words.

    `result` is the result's type, or a function that gives it from the arguments' types.
    """

    def register(emit: Emitter) -> Emitter:
        def result_type(*given: Any) -> Any:
            if len(given) != len(argument_types) or not all(map(isinstance, given, argument_types)):
                return None
            return result if isinstance(result, types.Type) else result(*given)

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            widened = (
                context.cast(builder, value, own, types.int64)
                if isinstance(own, types.Integer)
                else value
                for value, own in zip(values, signature.args)
            )
            return emit(Code(context, builder, signature), *widened)

        # numba reads the typer's parameters, so there is one for each number of arguments.
        typers = [
            lambda: result_type(),
            lambda a: result_type(a),
            lambda a, b: result_type(a, b),
            lambda a, b, c: result_type(a, b, c),
            lambda a, b, c, d: result_type(a, b, c, d),
            lambda a, b, c, d, e: result_type(a, b, c, d, e),
        ]
        type_callable(function)(lambda _: typers[len(argument_types)])
        lower_builtin(function, *argument_types)(generate)
        return emit

    return register


def compiled(function: Any) -> Callable[[Any], Any]:
    """The decorated function is given a call's argument types, and picks the code to run."""
    return overload(function, jit_options=INLINED, strict=False)  # type: ignore[no-any-return]


def has_feature(name: str) -> bool:
    """Whether the processor that numba compiles for has this feature, by LLVM's name for it."""
    *_, features = cpu_target.target_context.codegen().magic_tuple()
    return f"+{name}" in features.split(",")


@instruction(instructions.pointer, lambda array: types.CPointer(array.dtype), types.Array)
def _pointer(code: Code, array: Any) -> Any:
    return code.context.make_array(code.types[0])(code.context, code.builder, array).data


@instruction(instructions.bit, types.int64, types.Integer)
def emit_bit(code: Code, index: Any) -> Any:
    return code.builder.shl(WORD(1), code.builder.and_(index, WORD(63)))


@instruction(instructions.popcount, types.int64, types.Integer)
def _popcount(code: Code, word: Any) -> Any:
    return code.builder.ctpop(word)


@instruction(instructions.first_bit, types.int64, types.Integer)
def emit_first_bit(code: Code, word: Any) -> Any:
    return code.builder.cttz(word, cgutils.true_bit)


def last_bit(word: int) -> int:
    return (word & (1 << 64) - 1).bit_length() - 1


@instruction(last_bit, types.int64, types.Integer)
def emit_last_bit(code: Code, word: Any) -> Any:
    return code.builder.sub(WORD(63), code.builder.ctlz(word, cgutils.true_bit))


@instruction(instructions.not_unrolled, types.none)
def _not_unrolled(code: Code) -> Any:
    """LLVM leaves a loop as it is if it has assembly in it, even none."""
    nothing = ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", "", side_effect=True)
    code.builder.call(nothing, [], attrs=("readnone", "nounwind"))
    return code.context.get_dummy_value()
