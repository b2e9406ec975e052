# The scenes that a director may write, with the keys of each. `?` marks an optional key, and a list gives the form of
# its entries. Anything else is text, and describes the key.
title: { text: At most 8 words, subtitle?: "", kicker?: A word or two above it }
text: { text: A statement of at most 12 words, highlight?: The words of `text` that matter most }
stat: { value: "One figure, such as 42% or $1.2M", label: What it counts, kicker?: "" }
callout: { title?: "", text: A tip or a warning }
quote: { text: Somebody's exact words, author?: "" }
list: { title?: "", items: [{ text: Two to six points of a few words, detail?: "" }] }
comparison: { title?: "", options: [{ name: Two or three options, value?: "", pros?: [""], cons?: [""] }] }
kpi_grid: { title?: "", items: [{ value: Two to six figures, label: "" }] }
progress: { title?: "", items: [{ value: A percentage, label: "" }] }
timeline: { title?: "", items: [{ date: Two to six events, text: "" }] }
bar_chart: { title: "", data: [{ label: "", value: A figure with its unit }] }
line_chart: { title: "", data: [{ label: "", value: A figure with its unit }] }
pie_chart: { title: "", data: [{ label: "", value: A part of the whole }] }
flow: { title?: "", steps: [{ text: Three to six steps of a few words, detail?: "" }] }
code: { code: At most 12 lines, language: "" }
terminal: { name?: "", steps: [{ command: One line to type, output?: What it prints }] }
end_card: { text: What to remember or to do, subtitle?: "" }
photo: { file: "", label?: A name or a place to show in a corner }
clip: { file: "", label?: A name or a place to show in a corner }
