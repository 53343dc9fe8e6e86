-- Only a slide's own heading may open a section. This runs inside Quarto, once callouts and
-- tabsets have taken their titles.

local function as_subheading(header)
  local bare = pandoc.Span({}, header.attr)
  local attributes = pandoc.write(pandoc.Pandoc({ pandoc.Plain({ bare }) }), "html"):match("^<span(.*)></span>") or ""
  local opening = pandoc.RawInline("html", "<h" .. header.level .. attributes .. ">")
  local closing = pandoc.RawInline("html", "</h" .. header.level .. ">")
  return pandoc.Plain(pandoc.Inlines({ opening }) .. header.content .. { closing })
end

function Pandoc(document)
  local blocks = pandoc.Blocks({})
  for _, block in ipairs(document.blocks) do
    if block.t == "Header" and block.level <= PANDOC_WRITER_OPTIONS.slide_level then
      blocks:insert(block)
    else
      blocks:extend(pandoc.Blocks({ block }):walk({ Header = as_subheading }))
    end
  end
  document.blocks = blocks
  return document
end
