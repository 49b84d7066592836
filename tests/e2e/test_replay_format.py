"""A second reader of replays, which follows docs/replay-format.md and so keeps that page true."""

import io
import struct
import zlib
from collections import defaultdict

from operated import Operated

BOOLEAN, SIGNED, UNSIGNED, FIXED, FLOATING, FLAGS, STRING, ARRAY, SEQUENCE, SET, MAP, OPTIONAL, VARIANT, STRUCTURE = range(14)
INPUT, JOIN, LEAVE, PRESENCE = range(4)


class Bytes(io.BytesIO):
    def number(self, size, signed=False):
        return int.from_bytes(self.read(size), "little", signed=signed)

    def string(self):
        return self.read(self.number(4)).decode()

    def sequence(self, element):
        return [element() for _ in range(self.number(4))]

    def schema(self):
        def members():
            return self.sequence(lambda: (self.string(), self.number(4)))

        return self.sequence(lambda: (self.number(1), self.number(4), self.number(8), members(), {}))

    def value(self, schema, index=0):
        """In the shape that `dump` prints, for the kinds that Arena has."""
        kind, size, _, members, names = schema[index]

        def member(place=0):
            return self.value(schema, members[place][1])

        return {
            BOOLEAN: lambda: self.number(1) == 1,
            SIGNED: lambda: self.number(size, signed=True),
            UNSIGNED: lambda: names.get(number := self.number(size), number),
            FIXED: lambda: self.number(4, signed=True) / 65536,
            FLAGS: lambda: self.flags(size, members),
            STRING: self.string,
            ARRAY: lambda: [member() for _ in range(size)],
            SEQUENCE: lambda: self.sequence(member),
            OPTIONAL: lambda: member() if self.number(1) else None,
            VARIANT: lambda: {"index": (place := self.number(1)), "type": names[place], "value": member(place)},
            STRUCTURE: lambda: {name: member(place) for place, (name, _) in enumerate(members)},
        }[kind]()

    def flags(self, size, members):
        bits = self.number(size)
        return [name for place, (name, _) in enumerate(members) if bits >> place & 1]


class TurnDecoder:
    def __init__(self):
        self.contexts = defaultdict(lambda: (32768, 2))
        self.payloads = defaultdict(bytearray)

    def start_block(self, coded):
        self.coded = Bytes(coded + bytes(4))
        self.low, self.high, self.value = 0, 2**32 - 1, int.from_bytes(self.coded.read(4), "big")

    def bit(self, *context):
        chance, weight = self.contexts[context]
        split = self.low + (self.high - self.low) * chance // 65536
        if bit := self.value <= split:
            self.high, chance = split, chance + (65535 - chance) // weight
        else:
            self.low, chance = split + 1, chance - chance // weight
        self.contexts[context] = chance, min(weight + 1, 128)
        while self.low >> 24 == self.high >> 24:
            self.low, self.high = (self.low << 8) % 2**32, (self.high << 8 | 255) % 2**32
            self.value = (self.value << 8 | self.coded.number(1)) % 2**32
        return int(bit)

    def byte(self, name):
        bits = ""
        while len(bits) < 8:
            bits += str(self.bit(name, bits))
        return int(bits, 2)

    def turn(self):
        entries = []
        while self.bit("more", min(len(entries), 3)):
            head = self.byte("head")
            if self.bit("resized"):
                size = self.byte("low") + 256 * self.byte("high")
                self.payloads[head] = self.payloads[head][:size].ljust(size, b"\0")
            payload, risen = self.payloads[head], 0
            for index, old in enumerate(payload):
                place, flips = min(index, 31), 0
                if self.bit("changed", place, risen != 0, old == 0):
                    for b in range(8):
                        flips |= self.bit("flipped", place, b, old >> b & 1, risen >> b & 1, flips != 0) << b
                payload[index] = old ^ flips
                risen |= flips & ~old
            entries.append((head // 64, head % 64, Bytes(bytes(payload))))
        return entries


def blocks(file):
    assert file.read(12) == b"\x89IRP\r\n\x1a\n\2\0\0\0"
    while head := file.read(21):
        kind, tick, size, _, _ = struct.unpack("<cqIII", head)
        body = file.read(size)
        yield kind.decode(), tick, Bytes(zlib.decompress(body[4:]) if kind in b"HRCKn" else body)


def in_fixed_units(value):
    if isinstance(value, dict):
        return {name: in_fixed_units(part) for name, part in value.items()}
    if isinstance(value, list):
        return [in_fixed_units(part) for part in value]
    return round(value * 65536) if isinstance(value, (int, float)) else value


class ReplayFormat(Operated):
    def test_the_specification_reads_a_command(self):
        server = self.launch()
        self.join(server, "m", "ann")
        self.admin("command", "m", '{"type": "Grant", "value": {"seat": 1, "gold": -25}}')
        sent = self.admin("list")[0]["tick"]
        server.event("stats", lambda stats: stats["tick"] > sent + 1)
        self.admin("end", "m")
        server.logged("replay saved")

        commands = []
        for kind, _, body in blocks(Bytes(self.replays()[0].read_bytes())):
            if kind == "C":
                schema = body.schema()
            elif kind == "n":
                labels = body.sequence(lambda: body.sequence(lambda: (body.number(8, signed=True), body.string())))
                schema[0][-1].update(labels[-len(schema)])
            elif kind == "K":
                decoder = TurnDecoder()
            elif kind == "T":
                count = body.number(1)
                body.read(8 * count)
                decoder.start_block(body.read())
                for entry, seat, payload in (entry for _ in range(count) for entry in decoder.turn()):
                    if (entry, seat, payload.read(1)) == (LEAVE, 0, b"\0"):
                        commands.append(payload.value(schema))
        self.assertEqual(commands, [{"index": 0, "type": "Grant", "value": {"seat": 1, "gold": -25}}])

    def test_the_specification_reads_what_the_tool_writes(self):
        options = "--seed 9 --ticks 800 --keyframes 300 --set bots_use_mouse=true --json".split()
        finished = self.finish("instep-desync", "record", "a.replay", *options).event("finished")
        (_, _, header), *rest = blocks(Bytes((self.folder / "a.replay").read_bytes()))

        self.assertEqual([header.number(4) > 0, header.string()], [True, "arena"])
        header.read(4 + 8 + 8)
        schemas = state_schema, input_schema, settings_schema, _ = [header.schema() for _ in range(4)]
        self.assertEqual([header.string(), header.string()[:5], header.number(8), header.number(4)], ["bots", "linux", 9, 60])
        header.read(4)
        self.assertTrue(header.value(settings_schema)["bots_use_mouse"])

        names, inputs, hashes, keyframes = {}, {}, [], []
        for kind, tick, body in rest:
            if kind == "n":
                labels = body.sequence(lambda: body.sequence(lambda: (body.number(8, signed=True), body.string())))
                for entry, its_labels in zip(sum(schemas, []), labels):
                    entry[-1].update(its_labels)
            elif kind == "K":
                decoder, state = TurnDecoder(), body.value(state_schema)
                keyframes.append(tick)
                self.assertEqual({player["seat"]: player["name"] for player in state["players"]}, names)
                for player in state["players"]:
                    self.assertEqual(player["input"] | {"pressed": []}, inputs[player["seat"]] | {"pressed": []})
            elif kind == "T":
                count = body.number(1)
                hashes += [body.number(8) for _ in range(count)]
                decoder.start_block(body.read())
                for entry, seat, payload in (entry for _ in range(count) for entry in decoder.turn()):
                    if entry == INPUT:
                        inputs[seat] = payload.value(input_schema)
                    elif entry == JOIN:
                        names[seat] = payload.string()
                    elif entry == LEAVE:
                        del names[seat]

        self.assertEqual((kind, keyframes, len(hashes), len(names)), ("E", [0, 300, 600, 800], 800, 3))
        self.assertEqual(f"{hashes[-1]:016x}", finished["hash"])
        dumped = self.finish("instep-desync", "dump", "a.replay", "--json").event("state")["state"]
        self.assertEqual(in_fixed_units(state), in_fixed_units(dumped))
