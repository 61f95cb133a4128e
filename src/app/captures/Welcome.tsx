import { FilePlus2, FolderOpen } from "lucide-react";
import { pickFiles } from "../shell/importFiles.ts";
import { addSample, SAMPLE_NAMES, SAMPLES } from "./samples.ts";

export function Welcome() {
  return (
    <div className="welcome">
      <section className="drop-zone" aria-label="Add captures">
        <img src="./icon.svg" alt="" width={56} height={56} />
        <h2>Drop an eye screenshot or a sample dump</h2>
        <p className="muted">
          Get format, baud rate, shaping, roll-off, OSNR and dispersion. Drop files or directories anywhere, or paste an
          image. Nothing leaves this computer.
        </p>
        <div className="row">
          <button className="button primary" onClick={() => pickFiles()}>
            <FilePlus2 /> Add files
          </button>
          <button className="button" onClick={() => pickFiles({ webkitdirectory: true })}>
            <FolderOpen /> Add a directory
          </button>
        </div>
        <p className="muted small">
          PNG, JPEG, BMP, GIF, WebP, TIFF · Keysight, Tektronix, LeCroy, R&amp;S, Rigol, Siglent · CSV, MAT, NPY, HDF5,
          SigMF, raw
        </p>
      </section>
      <h2 className="muted">Or try a simulated sample</h2>
      <div className="samples">
        {SAMPLE_NAMES.map((name) => {
          const { title, description, Icon } = SAMPLES[name];
          return (
            <button key={name} className="sample" onClick={() => addSample(name)}>
              <Icon />
              <strong>{title}</strong>
              <span className="muted">{description}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}
