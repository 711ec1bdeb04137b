# Add a model here to have it write the answers and take other questions.
packs: [./pack]
