"""Streamlit's theme options, from the palette. No font comes from the network."""

from corefscope.report.elements import palette


def theme_options() -> dict[str, object]:
    options: dict[str, object] = {
        "theme.font": palette.FONT,
        "theme.baseFontSize": 14,
        "theme.baseRadius": "8px",
        "theme.showWidgetBorder": True,
        "theme.linkUnderline": False,
        "theme.headingFontSizes": ["22px", "18px", "15px", "14px", "13px", "12px"],
        "theme.headingFontWeights": [700, 650, 600, 600, 600, 600],
        "theme.metricValueFontSize": "26px",
    }
    colours = {
        # White text stands on it in both themes.
        "primaryColor": palette.Colour(palette.ACCENT.light, "#4f78ee"),
        "linkColor": palette.ACCENT,
        "backgroundColor": palette.BACKGROUND,
        "secondaryBackgroundColor": palette.SURFACE,
        "textColor": palette.TEXT,
        "borderColor": palette.BORDER,
        "codeTextColor": palette.TEXT,
        "yellowBackgroundColor": palette.Colour("#fdf6e3", "#282414"),
        "yellowTextColor": palette.Colour("#6b4e00", "#e9d390"),
    }
    for mode in palette.MODES:
        options |= {f"theme.{mode}.{name}": colour.of(mode) for name, colour in colours.items()}
    return options
