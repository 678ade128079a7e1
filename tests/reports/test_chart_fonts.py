"""Names in charts, in letters that the usual font lacks."""

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from grapplewise.reports.charts import Chart, picture

CHART = Chart(lambda figure: figure.text(0.1, 0.5, "倒 holds"), 0.5, 1)


def font_with(letter, path):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((400, 800))
    pen.lineTo((800, 0))
    pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "letter": pen.glyph()}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(letter): "letter"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "One Letter", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def test_a_name_is_drawn_if_a_font_has_it_and_else_that_is_said(tmp_path, monkeypatch, caplog):
    (tmp_path / "damaged.ttf").write_text("no font")
    installed = [str(tmp_path / "damaged.ttf")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: installed)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    boxes = picture(CHART, "png")
    assert "倒".encode() in picture(CHART, "svg")
    assert [message.split(",")[0] for message in caplog.messages] == ["No font here has '倒'"]
    installed.append(font_with("倒", tmp_path / "one.ttf"))
    assert picture(CHART, "png") != boxes
    assert len(caplog.messages) == 1
