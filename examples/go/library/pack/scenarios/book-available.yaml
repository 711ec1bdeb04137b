id: book-available
about: Whether a book can be borrowed
asks: ['is {title} available', 'can I borrow {title}']
inputs:
  title: {about: the book's title}
steps:
  - {id: book, tool: find_book, with: {title: $title}}
answer:
  - when: $book.copies > 0
    text: 'Yes: \($book.copies) copies of \($title) are on shelf \($book.shelf).'
  - when: $book.copies == 0
    text: No, all copies of \($title) are out.
