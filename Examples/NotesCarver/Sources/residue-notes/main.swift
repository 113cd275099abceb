import NotesCarver
import ResidueCommand

CommandLineTool.main(carvers: [NotesCarver()])
