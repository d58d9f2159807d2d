/* QEMU's mps2-an386, cut down to a microcontroller's memory. A firmware that needs more does not
   link, and neither does one with a heap or a static constructor. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = DEFINED(whole_board) ? 4M : 1M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = DEFINED(whole_board) ? 4M : 256K
}
ENTRY(Reset)
SECTIONS {
  .vectors : { KEEP(*(.vectors)) } > FLASH
  /* Embedded images and constants named kModel... lie apart, so that they can be measured. */
  .model : { *(.rodata.kModel*) *(.rodata.*_phlo) } > FLASH
  .text : { *(.text*) *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .init_array : { KEEP(*(.init_array*)) } > FLASH
  ASSERT(SIZEOF(.init_array) == 0, "nothing runs static constructors")

  /* The stack comes first, so that an overflow leaves RAM instead of overwriting data. */
  .stack (NOLOAD) : { stack_begin = .; . += stack_bytes; stack_end = .; } > RAM
  .data : ALIGN(8) { data_begin = .; *(.data*) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
  data_image = LOADADDR(.data);
  /* Without AT, a loader would clear as many bytes of flash. */
  .bss (NOLOAD) : { *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; } > RAM AT > RAM
}
