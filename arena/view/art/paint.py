#!/usr/bin/env python3
"""Paints Arena's art into the PNG files beside this script, and the Windows icon from the ship.

Needs rsvg-convert and ImageMagick (Debian: librsvg2-bin and imagemagick).

Sprites are drawn in a square from -50 to 50 and face right. Grey ones are tinted by the game.
"""

import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

INK = "#0b0a1f"
OUTLINE = f'stroke="{INK}" stroke-width="3.5" stroke-linejoin="round" stroke-linecap="round"'


@dataclass(frozen=True)
class Hue:
    light: str
    middle: str
    dark: str


STEEL = Hue("#ffffff", "#f4f6fb", "#a9afc4")
MINT = Hue("#c9fff0", "#35e0b8", "#0b7f86")
VIOLET = Hue("#ecd2ff", "#ab63ff", "#4f23b0")
CORAL = Hue("#ffc9b8", "#ff4f64", "#9c1250")
AMBER = Hue("#fff0b3", "#ffab2e", "#b8480f")
SKY = Hue("#d6f4ff", "#45b8ff", "#1c4fc4")
ROSE = Hue("#ffd0f2", "#ff4fc4", "#8a1680")
LIME = Hue("#f1ffb8", "#a2e336", "#3c8a25")


@dataclass(frozen=True)
class Picture:
    shapes: str
    hue: Hue = STEEL
    pixels: tuple[int, int] = (128, 128)
    view: str = "-50 -50 100 100"

    def svg(self) -> str:
        """`url(#body)` is the hue, lit from the top left; `url(#halo)` is its glow."""
        hue = self.hue
        return f"""<svg xmlns="http://www.w3.org/2000/svg" width="{self.pixels[0]}" height="{self.pixels[1]}"
                        viewBox="{self.view}">
            <radialGradient id="body" cx=".36" cy=".26" r=".85">
                {stop(0, hue.light)}{stop(.45, hue.middle)}{stop(1, hue.dark)}</radialGradient>
            <radialGradient id="halo">
                {stop(0, hue.middle, .55)}{stop(.6, hue.middle, .2)}{stop(1, hue.middle, 0)}</radialGradient>
            <filter id="soft" x="-1" y="-1" width="3" height="3"><feGaussianBlur stdDeviation="3"/></filter>
            {self.shapes}</svg>"""


def stop(offset: float, color: str, opacity: float = 1) -> str:
    return f'<stop offset="{offset}" stop-color="{color}" stop-opacity="{opacity}"/>'


def solid(path: str, fill: str = "url(#body)") -> str:
    return f'<path d="{path}" fill="{fill}" {OUTLINE}/>'


def flat(path: str, fill: str, opacity: float = 1) -> str:
    return f'<path d="{path}" fill="{fill}" opacity="{opacity}"/>'


def stroke(path: str, color: str, width: float, extra: str = "") -> str:
    style = f'stroke="{color}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"'
    return f'<path d="{path}" fill="none" {style} {extra}/>'


def limb(path: str, color: str, width: float = 5) -> str:
    return stroke(path, INK, width + 6) + stroke(path, color, width)


def disc(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{x - radius} {y}{arc} {2 * radius} 0{arc} {-2 * radius} 0z"


def mirrored(shapes: str, scale: str = "-1 1") -> str:
    return f'{shapes}<g transform="scale({scale})">{shapes}</g>'


def around(shapes: str, angles: Iterable[float]) -> str:
    return "".join(f'<g transform="rotate({angle})">{shapes}</g>' for angle in angles)


def eye(x: float, y: float, radius: float) -> str:
    pupil = flat(disc(x, y + radius * 0.12, radius * 0.55), INK)
    glint = flat(disc(x - radius * 0.2, y - radius * 0.15, radius * 0.2), "#fff")
    return solid(disc(x, y, radius), "#fff") + pupil + glint


def shine(path: str) -> str:
    return stroke(path, "#fff", 3.5, 'opacity=".75"')


HALO = flat(disc(0, 0, 50), "url(#halo)")


def ship() -> dict[str, Picture]:
    wing = solid("M22 -9L-8 -37L-33 -40L-27 -20L-32 -8z") + flat("M-16 -34L-23 -35L-18 -21L-10 -21z", INK, 0.3)
    gun = solid("M-20 -43H8L13 -39L8 -35H-20z", STEEL.middle) + solid("M-39 -14H-22V-3H-39z", STEEL.dark)
    hull = solid("M47 0C34 -13 10 -19 -14 -18L-31 -8V8L-14 18C10 19 34 13 47 0z")
    canopy = solid("M28 0C21 -7 10 -8 0 -7Q-6 0 0 7C10 8 21 7 28 0z", "#232a55") + shine("M4 -3Q12 -4 17 -2")
    return {"ship": Picture(mirrored(gun + wing, "1 -1") + hull + canopy + stroke("M-22 0H-11", STEEL.dark, 3))}


def monsters() -> dict[str, Picture]:
    swayer = (
        mirrored(limb("M-22 10q-9 9 -3 16t-4 12", MINT.dark) + limb("M-8 12q-6 9 0 15t-2 14", MINT.middle))
        + solid("M-35 8C-38 -46 38 -46 35 8q-5 11 -14 4q-10 11 -21 2q-11 9 -21 -2q-9 7 -14 -4z")
        + mirrored(eye(-13, -6, 8.5))
        + shine("M-23 -19q5 -7 13 -8")
    )
    hopper = (
        mirrored(solid("M-18 -10Q-30 -30 -46 -22Q-41 -12 -46 2Q-37 0 -34 12Q-27 7 -20 14z", VIOLET.dark))
        + mirrored(solid("M-19 -18L-17 -39L-4 -26z", VIOLET.light))
        + solid(disc(0, 2, 28))
        + solid(disc(0, 2, 17), "#fff")
        + flat(disc(0, 4, 10.5), AMBER.middle)
        + flat("M0 -6Q7 4 0 14Q-7 4 0 -6z", INK)
        + flat(disc(-5, -2, 3), "#fff")
    )
    chaser = (
        around(solid("M-10 -26L0 -45L10 -26z", CORAL.dark), range(0, 360, 40))
        + solid(disc(0, 0, 31))
        + solid("M-20 6Q0 12 20 6Q16 25 0 25T-20 6z", "#43082d")
        + mirrored(flat("M-16 8L-11 17L-6 10zM-6 10L0 18V10z", "#fff") + eye(-11, -8, 8))
        + mirrored(stroke("M-22 -20L-3 -11", INK, 5.5))
    )
    brute = (
        mirrored(limb("M-24 12L-38 19L-40 29M-18 20L-28 29L-27 38", AMBER.dark, 4))
        + mirrored(limb("M-24 -2L-36 -12", AMBER.dark))
        + mirrored(solid("M-36 -10C-52 -16 -47 -38 -38 -41L-36 -25L-27 -38C-19 -28 -23 -12 -36 -10z"))
        + solid("M-17 -19H17L32 -1L24 22L0 30L-24 22L-32 -1z")
        + stroke("M-29 8L0 15L29 8M0 15V28", AMBER.dark, 2.5)
        + solid("M-20 -8H20L15 4H-15z", "#2a1030")
        + mirrored(flat("M-16 -5L-4 -2V2H-13z", "#fff"))
    )
    spitter = (
        mirrored(limb("M-12 -16Q-14 -27 -21 -31", LIME.dark) + solid("M-30 20L-42 32L-16 32z", LIME.dark))
        + solid("M-33 12C-35 -34 35 -34 33 12C32 42 -32 42 -33 12z")
        + mirrored(eye(-22, -32, 9.5) + flat(disc(-23, 4, 3.5) + disc(-17, -8, 2.5), LIME.dark, 0.7))
        + solid(disc(0, 11, 15), LIME.dark)
        + flat(disc(0, 11, 9.5), INK)
        + flat(disc(0, 11, 5), ROSE.middle)
    )
    boss = (
        mirrored(limb("M-22 18Q-42 18 -42 34M-13 26Q-25 32 -23 43", ROSE.dark))
        + mirrored(solid("M-27 -6C-47 -10 -48 -32 -38 -44C-37 -30 -30 -26 -17 -24z", STEEL.middle))
        + solid("M-32 -2C-34 -40 34 -40 32 -2C31 22 16 36 0 38C-16 36 -31 22 -32 -2z")
        + solid("M-15 -26L-18 -43L-7 -36L0 -47L7 -36L18 -43L15 -26z", AMBER.middle)
        + mirrored(solid("M-25 -12L-5 -3Q-9 7 -17 4T-25 -12z", AMBER.light) + flat(disc(-14, -1.5, 3), INK))
        + solid("M0 -21Q8 -15 0 -8Q-8 -15 0 -21z", AMBER.light)
        + solid("M-19 12Q0 19 19 12Q13 31 0 31T-19 12z", "#43082d")
        + mirrored(flat("M-16 14L-11 24L-7 16zM-7 16L-3.5 21L0 17z", "#fff"))
    )
    dancer = (
        limb("M0 -26q0 -9 8 -12", STEEL.middle, 3)
        + solid(disc(10, -39, 5.5), "#fff")
        + solid("M-34 16C-38 -42 38 -42 34 16C33 37 -33 37 -34 16z")
        + mirrored(eye(-13, 0, 9))
        + stroke("M-6 16Q0 22 6 16", INK, 3)
        + shine("M-23 -11q4 -8 11 -10")
    )
    return {
        "swayer": Picture(HALO + swayer, MINT),
        "hopper": Picture(HALO + hopper, VIOLET),
        "chaser": Picture(HALO + chaser, CORAL),
        "brute": Picture(HALO + brute, AMBER),
        "spitter": Picture(HALO + spitter, LIME),
        "boss": Picture(HALO + boss, ROSE, (256, 256)),
        "dancer": Picture(dancer),
    }


def items() -> dict[str, Picture]:
    def badge(hue: Hue, symbol: str) -> Picture:
        rim = "M0 -35L30 -17.5V17.5L0 35L-30 17.5V-17.5z"
        return Picture(HALO + flat(rim, INK) + limb(rim, hue.middle, 4) + symbol, hue, (96, 96))

    heart = "M0 19C-30 -2 -14 -25 0 -10C14 -25 30 -2 0 19z"
    bolt = "M6 -23L-15 4H-2L-6 23L15 -5H2z"
    shield = "M0 -20Q8 -14 17 -14C18 4 12 15 0 21C-12 15 -18 4 -17 -14Q-8 -14 0 -20z"
    blades = around(flat("M0 -3L-5.5 -27L0 -37L5.5 -27z", "url(#body)"), (-30, 0, 30))
    fan = f'<g transform="translate(0 19)">{blades}</g>'
    return {
        "repair": badge(CORAL, flat(heart, "url(#body)")),
        "rapid": badge(AMBER, flat(bolt, "url(#body)")),
        "shield": badge(SKY, flat(shield, "url(#body)")),
        "spread": badge(LIME, fan),
        "nova": badge(VIOLET, around(flat("M0 -23L6 -7L0 0L-6 -7z", VIOLET.light), range(0, 360, 45))),
    }


def lights() -> dict[str, Picture]:
    """White, to be tinted and added."""
    falloff = "".join(stop(step / 10, "#fff", (1 - step / 10) ** 2.2) for step in range(11))
    fade = f'<linearGradient id="fade">{stop(0, "#fff", 0)}{stop(.75, "#fff", .9)}{stop(1, "#fff")}</linearGradient>'
    comet = "M-48 0L30 -8Q44 0 30 8z"
    soft = 'filter="url(#soft)"'
    return {
        "glow": Picture(f'<radialGradient id="glow">{falloff}</radialGradient>' + flat(disc(0, 0, 50), "url(#glow)")),
        "comet": Picture(f'{fade}<g {soft}>{flat(comet, "url(#fade)") * 2}</g>{flat(comet, "url(#fade)")}'),
        "spark": Picture(
            f'<g {soft}>{flat(disc(0, 0, 14), "#fff", .7)}</g>'
            + flat("M0 -48Q3 -3 48 0Q3 3 0 48Q-3 3 -48 0Q-3 -3 0 -48z", "#fff"),
            pixels=(64, 64),
        ),
    }


def logo() -> Picture:
    letter_a = "M0 100L42 0L84 100M28 72H56"
    letter_r = "M8 100V0H50Q76 0 76 28T50 56H34L78 100"
    letters = (letter_a, letter_r, "M76 0H8V100H76M8 50H58", "M8 100V0L76 100V0", letter_a)

    def word(color: str, width: float) -> str:
        shapes = (stroke(path, color, width, f'transform="translate({116 * i})"') for i, path in enumerate(letters))
        return f'<g transform="translate(10) skewX(-12)">{"".join(shapes)}</g>'

    shapes = f"""
        <linearGradient id="neon" gradientUnits="userSpaceOnUse" x2="0" y2="100">
            {stop(0, "#ffffff")}{stop(.35, "#7df3ff")}{stop(.7, SKY.middle)}{stop(1, VIOLET.middle)}</linearGradient>
        <filter id="bloom" x="-.2" y="-1" width="1.4" height="3"><feGaussianBlur stdDeviation="14"/></filter>
        <g filter="url(#bloom)" opacity=".8">{word(VIOLET.middle, 32)}</g>
        <g transform="translate(0 6)">{word(INK, 32)}{word(VIOLET.dark, 21)}</g>
        {word("url(#neon)", 21)}"""
    return Picture(shapes, pixels=(825, 275), view="-56 -60 660 220")


def backdrop() -> Picture:
    def cloud(name: str, seed: int, color: str, center: str, opacity: float) -> str:
        return f"""
            <filter id="{name}" x="0" y="0" width="1" height="1">
                <feTurbulence type="fractalNoise" baseFrequency=".0034" numOctaves="5" seed="{seed}"/>
                <feColorMatrix values="0 0 0 0 0  0 0 0 0 0  0 0 0 0 0  2.4 0 0 0 -.72"/>
                <feComposite in="SourceGraphic" operator="in"/></filter>
            <radialGradient id="{name}-fill" {center} r=".72">{stop(0, color)}{stop(1, color, 0)}</radialGradient>
            <rect width="1280" height="768" fill="url(#{name}-fill)" filter="url(#{name})" opacity="{opacity}"/>"""

    sky = '<rect width="1280" height="768" fill="#090a1e"/>'
    clouds = cloud("violet", 7, "#6b2fd0", 'cx=".15" cy=".15"', 0.6)
    clouds += cloud("teal", 21, "#0f7fb0", 'cx=".9" cy=".92"', 0.55)
    return Picture(sky + clouds, pixels=(640, 384), view="0 0 1280 768")


def make_icon() -> None:
    """The ship, tinted and facing up, on a dark tile."""
    here = Path(__file__).parent
    tile: list[object] = ["-size", "256x256", "xc:none", "-fill", "#1b1650", "-draw", "roundrectangle 0,0 255,255 48,48"]
    tinted = ["-channel", "R", "-evaluate", "multiply", "0.4", "-channel", "G", "-evaluate", "multiply", "0.85", "+channel"]
    figure = ["(", here / "ship.png", *tinted, "-rotate", "-90", "-resize", "232x232", ")", "-gravity", "center"]
    icon = ["-composite", "-define", "icon:auto-resize=64,48,32,16", here.parents[1] / "windows/client.ico"]
    subprocess.run(["convert", *map(str, [*tile, *figure, *icon])], check=True)


def main() -> None:
    pictures = ship() | monsters() | items() | lights() | {"logo": logo(), "backdrop": backdrop()}
    for name, picture in pictures.items():
        target = Path(__file__).with_name(f"{name}.png")
        subprocess.run(["rsvg-convert", "--output", target], input=picture.svg(), text=True, check=True)
    make_icon()


if __name__ == "__main__":
    main()
