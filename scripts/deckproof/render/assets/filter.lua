-- Runs inside Quarto. It hands math through untouched, and keeps each slide's parts in place.

local function escaped(text)
  return (text:gsub("&", "&amp;"):gsub("<", "&lt;"):gsub(">", "&gt;"))
end

local function math_as_tex(math)
  local mode = math.mathtype == "DisplayMath" and "display" or "inline"
  return pandoc.RawInline("html", '<span class="math ' .. mode .. '">' .. escaped(math.text) .. "</span>")
end

-- An alt attribute holds only text; a hidden copy keeps the marks on its numbers and claims.
local function with_alt_copy(image)
  if #image.caption == 0 then
    return nil
  end
  return { image, pandoc.Span(image.caption, { class = "alt-text", hidden = "hidden" }) }
end

-- Pandoc would print a lone image's alt text below it, as a caption.
local function without_caption(figure)
  return pandoc.Para(pandoc.utils.blocks_to_inlines(figure.content))
end

-- Only a slide's own heading may open a section.
local function as_subheading(header)
  return pandoc.Plain(
    pandoc.Inlines({ pandoc.RawInline("html", "<h3>") }) .. header.content .. { pandoc.RawInline("html", "</h3>") }
  )
end

-- Quarto lifts footnotes, asides and footers out of their block, and so out of notes and answers.
local function kept_private(div)
  if not (div.classes:includes("notes") or div.classes:includes("answer")) then
    return nil
  end
  return div:walk({
    Note = function(note)
      return pandoc.Inlines(" (") .. pandoc.utils.blocks_to_inlines(note.content) .. pandoc.Inlines(")")
    end,
    Div = function(inner)
      if inner.classes:includes("aside") or inner.classes:includes("footer") then
        return inner.content
      end
    end,
    Span = function(inner)
      if inner.classes:includes("aside") then
        return inner.content
      end
    end,
  })
end

function Pandoc(document)
  local blocks = pandoc.Blocks({})
  for _, block in ipairs(document.blocks) do
    if block.t == "Header" and block.level == 2 then
      blocks:insert(block)
    else
      blocks:extend(pandoc.Blocks({ block }):walk({ Header = as_subheading, Div = kept_private, Figure = without_caption }))
    end
  end
  document.blocks = blocks:walk({ Math = math_as_tex, Image = with_alt_copy })
  return document
end
