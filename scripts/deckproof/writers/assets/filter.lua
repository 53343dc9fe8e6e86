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
local function in_place(element)
  element.classes = element.classes:filter(function(class)
    return class ~= "aside" and class ~= "footer"
  end)
  return element
end

local function kept_private(element)
  if not (element.classes:includes("notes") or element.classes:includes("answer")) then
    return nil
  end
  return in_place(element):walk({
    Note = function(note)
      return pandoc.Inlines(" (") .. pandoc.utils.blocks_to_inlines(note.content) .. pandoc.Inlines(")")
    end,
    Div = in_place,
    Span = in_place,
  })
end

function Pandoc(document)
  local blocks = pandoc.Blocks({})
  for _, block in ipairs(document.blocks) do
    if block.t == "Header" and block.level == 2 then
      blocks:insert(block)
    else
      blocks:extend(pandoc.Blocks({ block }):walk({ Header = as_subheading, Figure = without_caption }))
    end
  end
  document.blocks = blocks:walk({ Div = kept_private, Span = kept_private }):walk({ Math = math_as_tex, Image = with_alt_copy })
  return document
end
