import { Cpu } from "lucide-react";
import type { BackendTiming } from "../../inference/backendTiming.ts";
import { usePreferences } from "../stores/preferences.ts";
import { useProfiles } from "../stores/profiles.ts";
import { SelectField } from "../ui/SelectField.tsx";
import { Menu } from "../ui/Menu.tsx";
import { useBackend } from "../worker/pool.ts";
import { PAGES, usePage } from "./pages.ts";
import { Progress } from "./Progress.tsx";
import { ProjectMenu } from "./ProjectMenu.tsx";

const BACKEND_LABELS = { auto: "Automatic", webgpu: "WebGPU", wasm: "WebAssembly" };
const THEME_LABELS = { system: "System", light: "Light", dark: "Dark" };

export function Header() {
  const currentPage = usePage();
  return (
    <header className="header">
      <h1>
        <img src="./icon.svg" alt="" width={26} height={26} />
        Lightbench
      </h1>
      <nav aria-label="Pages">
        {PAGES.map(({ path, title }) => (
          <a key={path} href={`#/${path}`} aria-current={path === currentPage.path ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      <Progress />
      <ProfilePicker />
      <ProjectMenu />
      <PreferencesMenu />
    </header>
  );
}

function ProfilePicker() {
  const { profiles } = useProfiles();
  const profileName = usePreferences((preferences) => preferences.profileName);
  if (!profiles.length) return null;
  return (
    <select
      aria-label="Profile for new captures"
      value={profiles.some(({ name }) => name === profileName) ? profileName : ""}
      onChange={(event) => usePreferences.setState({ profileName: event.target.value || undefined })}
    >
      <option value="">No profile</option>
      {profiles.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function describeAutomaticBackend(timing?: BackendTiming): string {
  if (!timing) return "With a graphics card, Automatic times both and uses the faster. Otherwise it uses WebAssembly.";
  const { wasm, webgpu } = timing.captureMs;
  const webgpuText = webgpu === undefined ? "fail" : `${webgpu.toFixed(1)} ms`;
  return `Automatic uses the faster. Here, the networks take ${wasm.toFixed(1)} ms per screenshot on WebAssembly, and ${webgpuText} on WebGPU.`;
}

function PreferencesMenu() {
  const { backend, backendTiming, theme } = usePreferences();
  const activeBackend = useBackend(({ name }) => name);
  const label = activeBackend ? BACKEND_LABELS[activeBackend] : "Starting…";
  return (
    <Menu label={`Preferences: ${label}`} buttonText={label} Icon={Cpu}>
      <div className="stack padded">
        <SelectField
          label="Backend"
          value={backend}
          options={BACKEND_LABELS}
          onChange={(backend) => usePreferences.setState({ backend })}
        />
        <p className="muted">
          {backend === "webgpu" && activeBackend === "wasm"
            ? "WebGPU is unavailable or has failed, so the networks run on WebAssembly."
            : describeAutomaticBackend(backendTiming)}
        </p>
        <SelectField
          label="Theme"
          value={theme}
          options={THEME_LABELS}
          onChange={(theme) => usePreferences.setState({ theme })}
        />
      </div>
    </Menu>
  );
}
