# Teaches gdb Ruby's values and frames. `-g` puts this in the executable, after lines that define
# LAYOUT, and two sorts of address in the program's own functions: ENTRIES, at which their variables are ready, and
# HANDLERS, at which exceptions arrive.
import os
import re
import struct
from typing import Iterator, List, Optional, Tuple, Union

import gdb

MOST_ITEMS = 100
MOST_BYTES = 2000
MOST_DEPTH = 4
MOST_FRAMES = 200
WORD = LAYOUT["word_bytes"]
NIL = LAYOUT["immediates"]["nil"]
IMMEDIATES = {bits: name for name, bits in LAYOUT["immediates"].items()}
ESCAPES = dict(zip('"\\\n\t\r\x1b\a\b\f\v', '"\\ntreabfv'))


def memory(address: int, length: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, length)) if length else b""


def word(address: int, index: int) -> int:
    return int.from_bytes(memory(address + index * WORD, WORD), "little")


def small(bits: int) -> int:
    return (bits - (bits >> (WORD * 8 - 1) << WORD * 8)) >> 1


def truthy(bits: int) -> bool:
    return IMMEDIATES.get(bits) not in ("nil", "false")


def slot(address: int, owner: str, name: str) -> int:
    return word(address, LAYOUT["slots"][owner][name])


def type_slot(address: int, name: str) -> int:
    return slot(word(address, 0), "Parfait::Type", name)


def item(storage: int, index: int) -> int:
    return word(storage, LAYOUT["first_element"] + index)


def items(storage: int) -> List[int]:
    return [item(storage, index) for index in range(min(small(word(storage, LAYOUT["capacity"])), 1000))]


def data(holder: int, length: int) -> bytes:
    return memory(holder + LAYOUT["first_element"] * WORD, length)


def text(string: int) -> str:
    length = min(small(slot(string, "String", "bytesize")), MOST_BYTES)
    return data(slot(string, "String", "bytes"), length).decode("utf-8", "surrogateescape")


def symbol_text(symbol: int) -> str:
    return text(slot(symbol, "Symbol", "string"))


def quoted(content: str) -> str:
    def escaped(character: str) -> str:
        if character in ESCAPES:
            return "\\" + ESCAPES[character]
        if "\udc80" <= character <= "\udcff":
            return "\\x%02X" % (ord(character) & 0xFF)
        return character if character.isprintable() else "\\u%04X" % ord(character)

    return '"%s"' % re.sub(r"#(?=[{$@])", r"\\#", "".join(map(escaped, content)))


def module_name(module: int) -> str:
    name = slot(module, "Module", "module_name")
    return text(name) if name != NIL else "#<Class:%#x>" % module


def classes_of(address: int) -> Iterator[int]:
    """Singleton classes are left out."""
    found = type_slot(address, "lookup_class")
    while found != NIL:
        if not truthy(slot(found, "Module", "singleton")):
            yield found
        found = slot(found, "Module", "parent_class")


def core_name(address: int) -> str:
    return module_name(type_slot(address, "core_class"))


def variables(address: int) -> List[Tuple[str, int]]:
    layout, inline = items(type_slot(address, "layout")), small(type_slot(address, "inline_count"))

    def value(index: int) -> int:
        if index < inline:
            return word(address, small(type_slot(address, "first_variable")) + index)
        return item(word(address, LAYOUT["extension"]), index - inline)

    return [(symbol_text(name), value(layout.index(name))) for name in items(type_slot(address, "set_variables"))]


def elements(array: int) -> Iterator[int]:
    storage, start = slot(array, "Array", "storage"), small(slot(array, "Array", "start"))
    return (item(storage, start + index) for index in range(small(slot(array, "Array", "size"))))


def pairs(table: int) -> Iterator[Tuple[int, int]]:
    """An entry is a code, a key and a value, and a deleted one has no code."""
    entries = slot(table, "Hash", "entries")
    for index in range(small(slot(table, "Hash", "first")), small(slot(table, "Hash", "stop")), 3):
        if item(entries, index) != NIL:
            yield item(entries, index + 1), item(entries, index + 2)


def listed(parts: Iterator[str]) -> str:
    shown = [part for _, part in zip(range(MOST_ITEMS + 1), parts)]
    return ", ".join(shown[:MOST_ITEMS] + ["..."] * (len(shown) > MOST_ITEMS))


def native(bits: int) -> Union[int, float, str, None]:
    """The number or the text that a value is."""
    if bits & 1:
        return small(bits)
    core = None if bits in IMMEDIATES else core_name(bits)
    if core == "Integer":
        limbs = data(slot(bits, "Integer", "limbs"), small(slot(bits, "Integer", "length")) * WORD)
        return int.from_bytes(limbs, "little") * (-1 if truthy(slot(bits, "Integer", "negative")) else 1)
    if core == "Float":
        return struct.unpack("<d", memory(bits + LAYOUT["float_offset"], 8))[0]
    return {"String": text, "Symbol": symbol_text}.get(core, lambda _: None)(bits)


def float_text(number: float) -> str:
    plain = re.sub(r"^(-?\d)e", r"\1.0e", repr(number))
    return plain.replace("inf", "Infinity").replace("nan", "NaN")


def inspect(bits: int, around: Tuple[int, ...] = ()) -> str:
    """As `inspect` would show it, but no code of the program's runs."""
    if bits in IMMEDIATES:
        return IMMEDIATES[bits]
    core, plain = "Integer" if bits & 1 else core_name(bits), native(bits)
    if core == "Integer":
        return str(plain) if plain.bit_length() < 10_000 else hex(plain)
    if core == "Float":
        return float_text(plain)
    if core == "Symbol":
        return ":" + (plain if re.fullmatch(r"(@@?|\$)?(?!\d)\w+[?!=]?|[-+*/%<=>!~^&|\[\]@]+", plain) else quoted(plain))
    if core == "String":
        return quoted(plain) + "..." * (small(slot(bits, "String", "bytesize")) > MOST_BYTES)
    if core in ("Class", "Module"):
        return module_name(bits)
    if slot(type_slot(bits, "core_class"), "Module", "attached_object") == bits:
        return "main"
    name = module_name(next(classes_of(bits)))
    if bits in around or len(around) >= MOST_DEPTH:
        return {"Array": "[...]", "Hash": "{...}"}.get(core, "#<%s ...>" % name)
    return compound(bits, core, name, around + (bits,))


def compound(address: int, core: str, name: str, around: Tuple[int, ...]) -> str:
    def part(slot_name: str) -> str:
        return inspect(slot(address, core, slot_name), around)

    def pair(key: int, value: int) -> str:
        shown = inspect(key, around)
        lead = shown[1:] + ":" if re.fullmatch(r':(\w+[?!]?|".*")', shown) else shown + " =>"
        return "%s %s" % (lead, inspect(value, around))

    if core == "Array":
        return "[%s]" % listed(inspect(element, around) for element in elements(address))
    if core == "Hash":
        return "{%s}" % listed(pair(*entry) for entry in pairs(address))
    if core == "Set":
        return "Set[%s]" % listed(inspect(key, around) for key, _ in pairs(slot(address, core, "table")))
    if core == "Range":
        ends = ["" if end == "nil" else end for end in (part("begin"), part("end"))]
        return ("..." if truthy(slot(address, core, "exclusive")) else "..").join(ends)
    if core == "Rational":
        return "(%s/%s)" % (part("top"), part("bottom"))
    if core == "Complex":
        return ("(%s+%si)" % (part("real_part"), part("imaginary_part"))).replace("+-", "-")
    if core == "Regexp":
        return "/%s/" % text(slot(slot(address, core, "compiled"), "Parfait::Pattern::Compiled", "given_source"))
    if core == "Proc":
        return "#<Proc at line %s>" % inspect(slot(slot(address, core, "definition"), "Parfait::Definition", "source_line"))
    for ancestor in classes_of(address):
        shape = slot(ancestor, "Module", "record_shape")
        if shape != NIL:
            members = enumerate(elements(slot(shape, "Parfait::RecordShape", "members")), LAYOUT["first_slot"])
            fields = ("%s=%s" % (symbol_text(member), inspect(word(address, at), around)) for at, member in members)
            return "#<%s %s %s>" % (core.lower(), name, listed(fields))
        if module_name(ancestor) == "Exception":
            message = slot(address, "Exception", "error_message")
            return "#<%s: %s>" % (name, name if message == NIL else native(message))
    fields = listed("%s=%s" % (variable, inspect(value, around)) for variable, value in variables(address))
    return "#<%s>" % " ".join(filter(None, [name, fields]))


class Printer:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        try:
            return inspect(int(self.value["bits"]))
        except (gdb.error, KeyError, ValueError, OverflowError, StopIteration):
            return "<not readable>"


def printer_for(value: gdb.Value) -> Optional[Printer]:
    return Printer(value) if value.type.strip_typedefs().name == "RubyValue" else None


class Ruby(gdb.Function):
    """$ruby(VALUE) is a Ruby number, String or Symbol as gdb's own, for sums and conditions."""

    def invoke(self, value: gdb.Value) -> Union[int, float, str]:
        bits = int(value["bits"])
        plain = native(bits)
        return inspect(bits) if plain is None else plain


class Ivar(gdb.Function):
    """$ivar(OBJECT, "@name") is an instance variable."""

    def invoke(self, value: gdb.Value, name: gdb.Value) -> gdb.Value:
        bits = dict(variables(int(value["bits"]))).get("@" + name.string().lstrip("@"), NIL)
        return gdb.Value(bits.to_bytes(WORD, "little"), value.type)


def in_library(frame: gdb.Frame) -> bool:
    return frame.find_sal().symtab is None


class RubyFrames:
    """Leaves the runtime's own frames out of `bt`, except one that the program is stopped in."""

    name, priority, enabled = "ruby", 100, True

    def filter(self, frames: Iterator) -> Iterator:
        for decorated in frames:
            frame = decorated.inferior_frame()
            if frame.level() == 0 or not (frame.name() or LAYOUT["runtime"]).endswith(LAYOUT["runtime"]):
                yield decorated


class Handler(gdb.Breakpoint):
    """Stops at an exception that has left the line being stepped over, and at none that a deeper call rescues."""

    def __init__(self, address: int) -> None:
        super().__init__("*%d" % address, internal=True)
        self.depth = stack_pointer()

    def stop(self) -> bool:
        return stack_pointer() >= self.depth


def stack_pointer() -> int:
    return int(gdb.selected_frame().read_register("sp").cast(gdb.lookup_type("word")))


def waiting_handlers() -> Iterator[int]:
    """Those of the functions that are running."""
    frame, spans = gdb.selected_frame(), set()
    while frame and frame.level() < MOST_FRAMES:
        if frame.type() == gdb.NORMAL_FRAME and not in_library(frame):
            spans.add(range(frame.block().start, frame.block().end))
        frame = frame.older()
    return (address for address in HANDLERS if any(address in span for span in spans))


class Stepping(gdb.Command):
    """Keeps `step` and `next` in the program's own code. They run this by themselves."""

    def __init__(self) -> None:
        super().__init__("ruby-stepping", gdb.COMMAND_OBSCURE)
        self.stops: List[gdb.Breakpoint] = []
        self.interrupted = False
        gdb.events.stop.connect(self.stopped)

    def stop_at(self, addresses: List[int]) -> None:
        self.stops.extend(gdb.Breakpoint("*%d" % address, internal=True) for address in addresses)

    def stopped(self, event: gdb.StopEvent) -> None:
        self.interrupted = isinstance(event, (gdb.SignalEvent, gdb.BreakpointEvent))

    def leave_library(self) -> None:
        """A block or a method has returned to the library, which will call the program again or return to it."""
        frame = gdb.newest_frame()
        while frame and in_library(frame):
            frame = frame.older()
        self.stop_at(ENTRIES + ([frame.pc()] if frame else []))
        gdb.execute("continue")

    def invoke(self, moment: str, _from_terminal: bool) -> None:
        try:
            if moment == "after" and gdb.selected_thread() and not self.interrupted and in_library(gdb.newest_frame()):
                self.leave_library()
        finally:
            while self.stops:
                self.stops.pop().delete()
        if moment != "after" and gdb.selected_thread():
            self.stops.extend(map(Handler, waiting_handlers()))
        if moment == "before-step":
            self.stop_at(ENTRIES)


executable = gdb.current_objfile()
executable.pretty_printers.append(printer_for)
executable.frame_filters[RubyFrames.name] = RubyFrames()
Ruby("ruby")
Ivar("ivar")
gdb.execute("directory " + os.path.dirname(executable.filename), to_string=True)

Stepping()
for command in ("step", "next"):
    gdb.execute("define hook-%s\nruby-stepping before-%s\nend" % (command, command))
    gdb.execute("define hookpost-%s\nruby-stepping after\nend" % command)
