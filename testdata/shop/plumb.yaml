packs: [./pack]
